"""What the released commit d751fef wrote: a store with decisions for each engine, and models."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest
from everyday import EVERYDAY, write_gold
from support import FORMAT_2, need_encoder, pairs, released_store, stored_values, unpacked

from bridgegraph import Graph, Resolver, Review, evaluate

EXPECTED = unpacked(FORMAT_2 / "expected.json.xz")


@pytest.fixture
def old(db, tmp_path):
    with released_store(db, tmp_path, FORMAT_2) as location:
        yield location


def expected(db):
    """What that release read back, with the fields that the output has gained since."""
    released = EXPECTED["neo4j" if "://" in db else "ladybug"]
    documents = [
        document
        | {
            "entities": [
                entity | {"aliases": [], "concepts": []} for entity in document["entities"]
            ]
        }
        | {"negated": [], "statements": [], "concepts": []}
        for document in released["documents"]
    ]
    return released | {"documents": documents}


def read_back(db):
    with Resolver(db) as resolver, Review(db) as review:
        documents = [resolution.to_dict() for resolution in resolver.stored()]
        decisions = [asdict(decision) for decision in review.decisions(history=True)]
    return json.loads(json.dumps({"documents": documents, "decisions": decisions}))


def format_of(db):
    with Graph(db) as graph:
        return graph.status()["format"]


def test_it_reads_as_it_did_in_its_own_release_and_is_left_unchanged(old, cli, tmp_path):
    before = stored_values(old)
    assert read_back(old) == expected(old)
    assert len(expected(old)["decisions"]) == 7 and expected(old)["documents"][0]["facts"]
    with Resolver(old, store=False) as resolver:
        assert resolver.explain("house", "roof")[0]["dropped"] == "taken out in review"
        resolver.graph.copy_to(tmp_path / "copy.lbug")
    assert "BridgingRelation" in cli("kg", "export", "--db", old)[1]
    assert (format_of(old), stored_values(old)) == (2, before)
    assert stored_values(tmp_path / "copy.lbug") == before


def test_the_first_write_migrates_it_and_loses_nothing(old, cli):
    before = stored_values(old)
    assert "to format 3" in cli("kg", "query", "--write", "RETURN 1", "--db", old)[2]
    assert (format_of(old), stored_values(old), read_back(old)) == (3, before, expected(old))
    assert "://" in old or format_of(Path(f"{old}.format-2.bak")) == 2


def test_its_decisions_can_be_undone_and_outlive_a_new_run(old):
    with Review(old) as review:
        review.undo("clinic", by="ben")
    with Resolver(old) as resolver:
        [clinic] = resolver.stored("clinic")
        again = {r.id: r for r in resolver.resolve_stored(["house", "villa"])}
    assert "review" not in [link.rule for link in clinic.links]
    assert len(clinic.facts) == len(expected(old)["documents"][0]["facts"])
    assert pairs(again["house"]) == []
    assert [link.status for link in again["villa"].links] == ["accepted", "added"]


@pytest.mark.parametrize(
    ("name", "system"),
    [("rules.json", "rules"), ("svm.json.xz", "svm-atoms"), ("judge.safetensors", "hybrid")],
)
def test_its_models_score_as_they_did(db, tmp_path, name, system):
    if system == "hybrid":
        need_encoder("FacebookAI/roberta-base")
    gold = write_gold(tmp_path / "gold.jsonl", EVERYDAY["en"])
    scores = evaluate(gold, weights=FORMAT_2 / name, db=db)
    # With int8 arithmetic, a judge's link may move with the processor.
    leeway = 6 if system == "hybrid" else 0
    assert scores["system"] == system
    assert scores["resolution"]["f1"] == pytest.approx(EXPECTED[name], abs=leeway)
