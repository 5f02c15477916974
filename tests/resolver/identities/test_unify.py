"""Who is who across documents, and people's decisions on it."""

import json
import shutil

import pytest
from support import FORMAT_1, FORMAT_2, everything, old_store

from bridgegraph import Graph, InputError, Resolver, Review
from resolver.identities import grouping

TEXTS = {
    "a": "Barack Obama visited Berlin. He spoke about the United States.",
    "b": "Obama signed the bill on Monday. The US needs it, he said.",
    "c": "The National Aeronautics and Space Administration launched a probe.",
    "d": "NASA delayed the launch. The U.S. has no other rocket.",
    "e": "Tom Lee, a dentist in Leeds, opened a new practice.",
    "f": "Tom Lee is a footballer. He scored twice for Arsenal.",
    "g": "The dentist Tom Lee treats children in Leeds.",
}


def store(resolver, texts, code="en"):
    items = [{"id": id_, "text": text, "language": code} for id_, text in texts.items()]
    return list(resolver.resolve_texts(items))


def documents_of(identities, word):
    """For each identity with this word in a name, its documents."""
    named = (i for i in identities if any(word in name.split() for name in (i.name, *i.aliases)))
    return sorted("".join(entity.document for entity in each.entities) for each in named)


def entity_id(resolver, document, name):
    [entity] = [e for e in next(resolver.stored(document)).entities if e.name == name]
    return f"{document}#{entity.id}"


def test_aliases_are_joined_and_namesakes_are_not(db, cli):
    with Resolver(db) as resolver:
        store(resolver, TEXTS)
        identities = resolver.unify()
        rows = resolver.graph.query(
            "MATCH (e:Entity)-[s:SAME_AS]->(i:Identity {name: 'Barack Obama'}) "
            "RETURN e.doc AS doc, s.confidence AS sure, s.evidence AS why, i.aliases AS aliases "
            "ORDER BY doc"
        ).rows
    groups = [documents_of(identities, word) for word in ("Obama", "US", "NASA", "Lee", "Berlin")]
    assert groups == [["ab"], ["abd"], ["cd"], ["eg", "f"], ["a"]]
    assert [(row["doc"], row["aliases"]) for row in rows] == [("a", ["Obama"]), ("b", ["Obama"])]
    assert 0.5 < rows[1]["sure"] < 0.9 and json.loads(rows[1]["why"])["by"] == "surname"
    before = everything(db)
    status, lines, _ = cli("resolve", "unify", "--format", "jsonl", "--db", db)
    assert (status, everything(db)) == (0, before)
    assert list(map(json.loads, lines.splitlines())) == [each.to_dict() for each in identities]


@pytest.mark.parametrize(
    ("texts", "word", "groups"),
    [
        (["Mr. Okafor agreed.", "Mrs. Okafor agreed."], "Okafor", ["0", "1"]),
        (["Mr. Okafor paid.", "Ruth Okafor sang."], "Okafor", ["0", "1"]),
        (["Mr. Okafor paid.", "Ngozi Okafor sang. She left."], "Okafor", ["0", "1"]),
        (["George Washington led the army.", "We flew to Washington."], "Washington", ["0", "1"]),
        (["She lives in Paris, France.", "He lives in Paris, Texas."], "Paris", ["0", "1"]),
        (["We flew to Mexico City.", "We flew to Mexico."], "Mexico", ["0", "1"]),
        (["See Figure 3.", "Figure 3 shows the route."], "Figure", ["0", "1"]),
        (["Tom Lee spoke.", "Mr. Lee spoke."], "Lee", ["0", "1"]),
        (
            ["Barack Obama spoke.", "Michelle Obama spoke.", "Obama spoke."],
            "Obama",
            ["0", "1", "2"],
        ),
        (
            [
                "The European Space Agency (ESA) built the probe.",
                "The Endangered Species Act (ESA) protects wolves.",
            ],
            "ESA",
            ["0", "1"],
        ),
        (["Barack Obama spoke.", "Barack H. Obama agreed."], "Obama", ["01"]),
        (["The pump P-101A stopped.", "We repaired P-101A."], "P-101A", ["01"]),
    ],
)
def test_which_names_are_one(embedded, texts, word, groups):
    with Resolver(embedded) as resolver:
        store(resolver, {str(at): text for at, text in enumerate(texts)})
        assert documents_of(resolver.unify(), word) == groups


def test_german_documents_join_english_ones(embedded):
    german = {
        "x": "Angela Merkel traf Barack Obama in den Vereinigten Staaten.",
        "y": "Merkel besuchte am Montag die USA.",
    }
    with Resolver(embedded) as resolver:
        store(resolver, {"a": TEXTS["a"]})
        store(resolver, german, "de")
        identities = resolver.unify()
    groups = [documents_of(identities, word) for word in ("Obama", "USA", "Merkel")]
    assert groups == [["ax"], ["axy"], ["xy"]]


def test_the_order_of_the_documents_makes_no_difference(embedded, tmp_path):
    results = []
    for db, step in ((shutil.copy(embedded, tmp_path), -1), (embedded, 1)):
        with Resolver(db) as resolver:
            for id_ in list(TEXTS)[::step]:
                store(resolver, {id_: TEXTS[id_]})
            results.append(resolver.unify())
    assert results[0] == results[1]


def test_an_identity_keeps_its_id_as_documents_come_change_and_go(db):
    with Resolver(db) as resolver:

        def obama():
            return [(i.id, i.name) for i in resolver.unify() if "Obama" in i.name]

        store(resolver, {"b": TEXTS["b"]})
        [(id_, name)] = obama()
        store(resolver, {"a": TEXTS["a"]})
        assert (name, obama()) == ("Obama", [(id_, "Barack Obama")])
        store(resolver, {doc: f"Leeds is far. {TEXTS[doc]}" for doc in "ab"})
        assert obama() == [(id_, "Barack Obama")]
        resolver.graph.remove("b")
        assert obama() == [(id_, "Barack Obama")]
        resolver.graph.remove("a")
        assert resolver.graph.query("MATCH (i:Identity) RETURN i.id").rows == []


def test_decisions_stand_until_they_are_undone(db, cli):
    with Resolver(db) as resolver:
        store(resolver, TEXTS)
        dentist, footballer = (i.id for i in resolver.unify() if i.name == "Tom Lee")
        obama = entity_id(resolver, "b", "Obama")
    for command in (("merge-identities", dentist, footballer), ("split-identity", obama)):
        assert cli("resolve", "review", *command, "--by", "anna", "--db", db)[0] == 0
    with Resolver(db) as resolver, Review(db) as review:

        def groups():
            return [documents_of(resolver.unify(), word) for word in ("Lee", "Obama")]

        count = "MATCH (e:Entity)-[:SAME_AS]->(:Identity {id: $id}) RETURN count(*) AS n"
        assert resolver.graph.query(count, {"id": dentist}).rows == [{"n": 3}]
        store(resolver, {doc: f"Ann left York. {text}" for doc, text in TEXTS.items()})
        assert groups() == [["efg"], ["a", "b"]]
        with pytest.raises(InputError, match="1 decision that reviewers made"):
            resolver.graph.remove("f")
        with pytest.raises(InputError, match="no decisions to export"):
            review.export()
        review.undo("f", by="anna")
        assert resolver.graph.query(count, {"id": dentist}).rows == [{"n": 2}]
        assert [decision.verdict for decision in review.decisions()] == ["apart"]
        review.undo("b", by="anna")
        assert groups() == [["eg", "f"], ["ab"]]


def test_the_later_of_a_merge_and_a_split_counts(embedded):
    with Resolver(embedded) as resolver, Review(embedded) as review:
        store(resolver, TEXTS)
        e, f = (entity_id(resolver, doc, "Tom Lee") for doc in "ef")
        review.merge_identities(e, f, by="anna")
        review.split_identity(f, by="ben")
        assert documents_of(resolver.unify(), "Lee") == ["eg", "f"]
        review.merge_identities(f, e, by="anna")
        assert documents_of(resolver.unify(), "Lee") == ["efg"]
        for ends, message in (((e, e), "with itself"), ((e, "nobody"), "has the id 'nobody'")):
            with pytest.raises(InputError, match=message):
                review.merge_identities(*ends, by="anna")
        assert len(review.decisions()) == 5


def test_identities_and_statements_survive_a_copy(embedded, tmp_path):
    with Resolver(embedded, statements=True) as resolver:
        store(resolver, TEXTS)
        resolver.unify()
        resolver.graph.copy_to(tmp_path / "copy.lbug")
    ours, copied = everything(embedded), everything(tmp_path / "copy.lbug")
    assert all(ours[name] and ours[name] == copied[name] for name in ("SAME_AS", "ARGUMENT"))


def test_an_entity_is_compared_with_few_groups_however_many_share_its_name(embedded, monkeypatch):
    jobs = [f"{a}{b}ologist" for a in ("zy", "xe", "qu") for b in "bdfgklmnprstvwz"]
    compared, match = [], grouping.match
    monkeypatch.setattr(grouping, "match", lambda *pair: compared.append(pair) or match(*pair))
    with Resolver(embedded) as resolver:
        store(resolver, {job: f"Tom Lee is a {job}." for job in jobs})
        assert len(resolver.unify()) == len(jobs)
    assert len(compared) <= grouping.MAX_OFFERED * len(jobs)


def test_stores_of_earlier_releases(tmp_path, caplog):
    for release in (FORMAT_1, FORMAT_2):
        (folder := tmp_path / release.name).mkdir()
        with Resolver(old_store(folder, release)) as resolver:
            assert bool(resolver.unify()) == (release == FORMAT_2)
    assert "`resolve --from-store` finds them" in caplog.text


def test_an_empty_store_is_not_created(tmp_path, cli):
    status, output, message = cli("resolve", "unify", "--db", tmp_path / "none.lbug")
    assert (status, output, "No stored document" in message) == (0, "", True)
    with Graph(tmp_path / "none.lbug") as graph:
        assert graph.status()["identities"] == 0
    assert not (tmp_path / "none.lbug").exists()
