"""A decision never lands on other words."""

import json
import lzma
from importlib.resources import files

import pytest
from edits import EDITS, outcomes

from bridgegraph import InputError, Resolver, Review

HOUSE, BARN = "We rented a house. The roof was new.", "Ann sold a barn. The roof was gone."
ROOF = (19, 27)


@pytest.mark.parametrize("edit", EDITS)
def test_seeded_edits_of_whole_texts(edit):
    lines = lzma.decompress((files("kg.languages.de") / "labels.jsonl.xz").read_bytes())
    texts = [item["text"] for item in map(json.loads, lines.splitlines()) if "text" in item]
    counts = outcomes(texts, edit, rounds=3)
    assert counts.total() > 3_000
    assert counts["misplaced"] < 0.001 * counts.total()
    assert counts["right"] > 0.99 * counts.total()


def run(db, path, text):
    path.write_text(text)
    with Resolver(db, language="en") as resolver, Review(db) as review:
        texts = {result.id: result.text for result in resolver.resolve_files(path)}
        return texts, [(d.document, d.placed and d.anaphor) for d in review.decisions()]


def test_a_decision_waits_for_its_own_text(db, tmp_path):
    run(db, path := tmp_path / "a.txt", HOUSE)
    with Review(db) as review:
        review.reject("a", ROOF, by="anna")
        [status] = review.status()
    assert run(db, path, BARN)[1] == [("a", False)]
    with Review(db) as review, pytest.raises(InputError, match="its text has changed"):
        review.reject("a", (17, 25), by="anna", version=status["version"])
    assert run(db, path, HOUSE)[1] == [("a", ROOF)]
    # Small edits, one after another, must not carry it there either.
    for text in (HOUSE.replace("We", "Ann"), HOUSE.replace("We rented", "Ann sold"), BARN):
        decisions = run(db, path, text)[1]
    assert decisions == [("a", False)]


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_a_row_keeps_its_id_and_decisions_when_rows_move(db, tmp_path, ending):
    def table(*rows):
        lines = ["text", *rows] if ending == "csv" else [json.dumps({"text": x}) for x in rows]
        return run(db, tmp_path / f"t.{ending}", "\n".join(lines))

    one, two, three = (
        f"We rented a {noun}. The roof was new." for noun in ("villa", "house", "cabin")
    )
    assert table(one, two, three)[0] == {"t_1": one, "t_2": two, "t_3": three}
    with Review(db) as review:
        review.reject("t_2", ROOF, by="anna")
    on_two = [("t_2", ROOF)]
    assert table(two, three) == ({"t_2": two, "t_3": three}, on_two)
    assert table(three, one, two) == ({"t_3": three, "t_1": one, "t_2": two}, on_two)
    edited = f"{two} We left."
    assert table(BARN, one, edited) == ({"t_4": BARN, "t_1": one, "t_2": edited}, on_two)
    assert table("It rained.", "It snowed.")[0] == {"t_1": "It rained.", "t_5": "It snowed."}


def test_a_new_row_that_reads_like_a_deleted_one_gets_none_of_its_decisions(embedded, tmp_path):
    path, other = tmp_path / "t.csv", HOUSE.replace("new", "old")
    run(embedded, path, f"text,guest\n{HOUSE},Ann\n{BARN},Bo")
    with Review(embedded) as review:
        review.reject("t_1", ROOF, by="anna")
    texts, decisions = run(embedded, path, f"text,guest\n{BARN},Bo\n{other},Cy")
    assert (texts, decisions) == ({"t_2": BARN, "t_3": other}, [("t_1", ROOF)])


def test_rows_with_ids_may_stand_between_those_without(embedded, tmp_path, caplog):
    table = f"id,text\n,{HOUSE}\nx,It rained all day.\n,{BARN}"
    runs = [list(run(embedded, tmp_path / "t.csv", table)[0]) for _ in range(2)]
    assert (runs, caplog.messages) == ([["t_1", "x", "t_3"]] * 2, [])
