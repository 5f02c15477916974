"""Decisions: what they do, and that nothing loses them."""

import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import HOUSE, old_store

from bridgegraph import Graph, InputError, Resolver, Review, evaluate, train
from resolver.analysis.document import Offsets
from resolver.review.anchoring import Words

TEXT = (
    "Ann Lee rented a house near a shed. The roof leaked. The guests waited outside. "
    "Some fell asleep. The rent was high, and she paid it."
)


def at(words, text=TEXT):
    start = text.index(words)
    return start, start + len(words)


def links(db, id_="a"):
    with Resolver(db) as resolver:
        [found] = resolver.stored(id_)
    return [(x.anaphor.text, x.antecedent.text, x.status) for x in found.links]


def resolved(db, path, text=TEXT, **options):
    path.write_text(text)
    with Resolver(db, **options) as resolver:
        [found] = resolver.resolve_files(path)
    return [(x.anaphor.text, x.antecedent.text, x.status) for x in found.links]


SYSTEMS = [("The roof", "a shed", "proposed"), ("Some", "The guests", "proposed")]
DECIDED = [("The roof", "a house", "added"), ("The rent", "rented", "added")]


def decide(db, by="anna"):
    with Review(db) as review:
        review.add("a", at("The roof"), at("a house"), by=by)
        review.reject("a", at("Some"), by=by)
        review.add("a", at("The rent"), at("rented"), by=by, preposition="for")


@pytest.fixture
def file(db, tmp_path):
    assert resolved(db, tmp_path / "a.txt") == SYSTEMS
    return tmp_path / "a.txt"


@pytest.fixture
def stored(embedded, tmp_path):
    resolved(embedded, tmp_path / "a.txt")
    return embedded


def test_decisions_survive_every_kind_of_run(db, file, knowledge_folders, tmp_path):
    decide(db)
    assert links(db) == DECIDED
    for options in ({}, {"system": "paper"}, {"resume": True}, {"resume": True}, {"store": False}):
        assert resolved(db, file, **options) == DECIDED
    (tmp_path / "moved").mkdir()
    assert resolved(db, tmp_path / "moved/a.txt", replace=True) == DECIDED
    with Graph(db) as graph:
        graph.load(knowledge_folders / "en")
        graph.copy_to(tmp_path / "copy.lbug")
        query = "MATCH (:Document)-[:HAS_DECISION]->(x) RETURN x.verdict AS v ORDER BY x.sequence"
        assert [row["v"] for row in graph.query(query)] == ["add", "reject", "add"]
    with Review(tmp_path / "copy.lbug") as review:
        assert links(tmp_path / "copy.lbug") == DECIDED
        for _ in range(3):
            review.undo("a", by="anna")
        assert (review.decisions(), len(review.decisions(history=True))) == ([], 6)
    assert links(tmp_path / "copy.lbug") == SYSTEMS


def test_spans_labels_and_entities_are_corrected(db, file):
    with Review(db) as review:
        review.accept("a", at("Some"), by="anna", relation="part", preposition="among")
        review.mend("a", at("The roof"), at("roof"), by="anna")
        review.split("a", at("she p")[:1] + (at("she p")[0] + 3,), by="anna")
        review.merge("a", at("a shed"), (len(TEXT) - 3, len(TEXT) - 1), by="anna")
    for _ in range(2):
        with Resolver(db) as resolver:
            [found] = resolver.stored()
            list(resolver.resolve_stored())
        assert [(x.anaphor.text, x.relation, x.preposition, x.status) for x in found.links] == [
            ("roof", "part", "of", "proposed"),
            ("Some", "part", "among", "accepted"),
        ]
        chains = [[m.text for m in e.mentions] for e in found.entities]
        assert ["Ann Lee"] in chains
        assert any({"a shed", "it"} <= set(chain) for chain in chains)


def test_decisions_move_with_their_words_or_are_kept_aside(db, file, cli):
    decide(db)
    assert resolved(db, file, f"It was May.\n\n{TEXT}".replace(". ", ".  ")) == DECIDED
    changed = TEXT.replace("The rent was", "The price was")
    assert resolved(db, file, changed) == DECIDED[:1]
    listed = cli("resolve", "review", "list", "--format", "jsonl", "--db", db)[1]
    assert [(x["anaphor"], x["placed"]) for x in map(json.loads, listed.splitlines())] == [
        ("The roof", True),
        ("Some", True),
        ("The rent", False),
    ]
    assert resolved(db, file) == DECIDED


def test_a_twin_never_inherits_a_decision():
    first, second = "We saw a mill. The roof was red. ", "We saw a barn. The roof was flat."
    anchor = Words(first + second).anchor(Offsets(*at("The roof", first)))
    assert Words(second).find(anchor) is None
    assert Words(second + " " + first).find(anchor).start > len(second)


@given(st.text("ab .", max_size=30), st.text("ab .", max_size=30))
def test_a_phrase_is_found_whatever_is_put_around_its_text(before, after):
    text = f"{before} {TEXT} {after}"
    span = Words(text).find(Words(TEXT).anchor(Offsets(*at("The roof"))))
    assert span == at("The roof", text)


def test_removing_asks_and_says_how_many(stored, cli):
    decide(stored)
    status, _, err = cli("kg", "remove", "--all", "--db", stored)
    assert (status, "3 decisions" in err, links(stored)) == (1, True, DECIDED)
    assert cli("kg", "remove", "a", "--with-decisions", "--db", stored)[0] == 0
    with Graph(stored) as graph:
        assert not graph.query("MATCH (x:Decision) RETURN x").rows


def test_two_annotators_at_once_lose_nothing_and_the_majority_stands(db, file, tmp_path):
    def other():
        with Review(db) as review:
            review.accept("a", at("The roof"), at("a shed"), by="ben")
            review.reject("a", at("Some"), by="ben")

    threads = [threading.Thread(target=work) for work in (lambda: decide(db), other)]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()

    def gold():
        review.export(tmp_path / "gold.jsonl")
        item = json.loads((tmp_path / "gold.jsonl").read_text())
        return [link["antecedent"]["text"] for link in item["links"]]

    with Review(db) as review:
        assert sorted(d.sequence for d in review.decisions()) == [1, 2, 3, 4, 5]
        found = review.agree()
        assert [(p["decided_by_both"], p["agreement"]) for p in found["pairs"]] == [(2, 50)]
        assert [(d["anaphor"]["text"], d["settled"]) for d in found["differences"]] == [
            ("The roof", False)
        ]
        assert gold() == ["rented"]
        review.accept("a", at("The roof"), at("a house"), by="cleo")
        assert gold() == ["a house", "rented"]


@pytest.mark.parametrize("form", ["jsonl", "conllu", "webanno"])
def test_only_what_was_confirmed_is_gold(form, stored, tmp_path):
    def figures():
        review.export(f"{tmp_path}/gold/", form)
        result = evaluate(tmp_path / "gold", db=stored)
        return result["gold"], result["predicted"], result["resolution"]["p"]

    with Review(stored) as review:
        review.accept("a", at("Some"), by="anna")
        assert figures() == (1, 1, 100)  # of The roof, nothing is known yet
        assert "partial" in next((tmp_path / "gold").iterdir()).read_text()
        review.add("a", at("The roof"), at("a house"), by="anna")
        review.done("a", by="anna")
        assert figures() == (2, 2, 50)  # the system is scored, not the decisions
    measured = train(tmp_path / "gold", tmp_path / "w.json", db=stored)
    assert measured["languages"]["en"]["set_member"]["right"] == 1


def test_a_file_corrected_elsewhere_is_taken_back(stored, embedded, cli, tmp_path):
    path = tmp_path / "out/a.tsv"
    cli("resolve", "--as-stored", "--format", "webanno", "-o", f"{path.parent}/", "--db", stored)
    rows = [line.split("\t") for line in path.read_text().split("\n")]
    for row in (row for row in rows if "bridge:set" in row):
        row[7:9] = "__"
    path.write_text("\n".join("\t".join(row) for row in rows))
    run = ("resolve", "review", "import", path, "--by", "anna", "--db", stored)
    assert "Stored 2 decisions" in cli(*run)[2]
    assert links(stored) == [("The roof", "a shed", "accepted")]
    assert "Stored 0 decisions" in cli(*run)[2]


def test_the_commands_and_their_refusals(stored, cli):
    def run(verdict, *more, by="<b>anna"):
        return cli("resolve", "review", verdict, "a", *more, "--by", by, "--db", stored)

    roof = "{}:{}".format(*at("The roof"))
    assert run("accept", "--anaphor", roof)[0] == 0
    for form in ("table", "jsonl", "html"):
        assert "accepted" in cli("resolve", "--as-stored", "--format", form, "--db", stored)[1]
    assert "accepted" in cli("kg", "export", "--db", stored)[1]
    for arguments, cause in (
        (("accept", "--anaphor", "0:9999"), "is no span of its"),
        (("reject", "--anaphor", "8:14"), "is not a markable"),
        (("accept", "--anaphor", "0:7"), "has no link yet"),
        (("add", "--anaphor", roof, "--antecedent", roof), "its own antecedent"),
    ):
        status, _, err = run(*arguments)
        assert (status, cause in err) == (1, True), err
    assert "no decision to undo" in run("undo", by="ben")[2]
    assert "Undone" in run("undo", "--anaphor", roof)[2]
    assert links(stored) == SYSTEMS


def test_a_document_of_format_1_is_reviewed(tmp_path):
    with Review(db := old_store(tmp_path)) as review:
        id_, text = next(
            (row["id"], row["text"])
            for row in review.graph.query("MATCH (d:Document) RETURN d.id AS id, d.text AS text")
            if HOUSE[-16:] in row["text"]
        )
        review.accept(id_, at("The roof", text), by="anna")
        with pytest.raises(InputError, match="needs a name"):
            review.done(id_, by=" ")
    assert "accepted" in [status for *_, status in links(db, id_)]
