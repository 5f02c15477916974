"""Ids, replacing, resuming, and stored documents as input."""

import io
import json
import shutil
import sys

import pytest
from support import DATA, HAUS, HOUSE, pairs

from bridgegraph import Graph, Resolver
from kg.languages import pipelines
from resolver.pipeline import resuming

JSONL = ("--format", "jsonl")


def texts(out):
    return {found["id"]: found["text"] for found in map(json.loads, out.splitlines())}


def test_files_of_one_name_are_all_resolved_under_lasting_ids(cli, db, tmp_path):
    for name in ("2023/notes.txt", "2024/notes.md", "2024/notes.txt", "2024/plan.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"{HOUSE} See {name}.")
    status, out, err = cli("resolve", tmp_path, *JSONL, "--db", db)
    first = texts(out)
    assert (status, err, list(first)) == (0, "", ["notes", "2024/notes", "2024/notes.txt", "plan"])
    assert texts(cli("resolve", tmp_path, "--replace", *JSONL, "--db", db)[1]) == first
    (tmp_path / "2022").mkdir()
    (tmp_path / "2022/notes.txt").write_text(HAUS)
    _, out, err = cli("resolve", tmp_path, "--resume", *JSONL, "--db", db)
    assert (texts(out), "Skipped 4" in err) == (first | {"2022/notes": HAUS}, True)
    alone = cli("resolve", tmp_path / "2024/notes.md", *JSONL, "--db", db)[1]
    assert list(texts(alone)) == ["2024/notes"]


def test_standard_input_says_what_it_replaces_and_takes_an_id(cli, db, monkeypatch):
    def pipe(text, *options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return cli("resolve", "-", *options, "--db", db)[::2]

    assert pipe(HOUSE) == pipe(HOUSE) == pipe(HAUS, "--id", "second") == (0, "")
    assert (
        "Replaced the stored document 'stdin' from standard input, which began 'We" in pipe(HAUS)[1]
    )
    status, err = pipe('{"text": "One."}\n{"text": "Two."}', "--id", "both")
    assert (status, "holds several" in err) == (1, True)
    with Graph(db) as graph:
        assert graph.documents() == ["second", "stdin"]


@pytest.mark.parametrize("properties", ["", "{rule: 'mine', evidence: 'I say so'}"])
def test_a_link_made_in_cypher_is_resumed_and_kept(cli, db, tmp_path, properties):
    (path := tmp_path / "a.txt").write_text(HOUSE)
    cli("resolve", path, "--db", db)
    ends = "MATCH (a:Markable {id: 'a#m1'}), (b:Markable {id: 'a#m0'})"
    cli("kg", "query", "--write", f"{ends} CREATE (a)-[:BRIDGES_TO {properties}]->(b)", "--db", db)
    for options in (["--resume"], ["--resume", "--system", "paper"], []):
        links = json.loads(cli("resolve", path, *options, *JSONL, "--db", db)[1])["links"]
        assert [link["rule"] for link in links] == [
            "mine" if properties else "manual",
            "building_part",
        ]
    assert cli("resolve", "explain", "a", "--db", db)[0] == 0
    path.write_text(HOUSE.replace("a house", "a villa"))
    assert "your link from 'a house' to 'We' is gone" in cli("resolve", path, "--db", db)[2]


def test_resume_sees_another_release_and_another_pipeline(cli, embedded, tmp_path, monkeypatch):
    (path := tmp_path / "a.txt").write_text(HOUSE)

    def skipped():
        return "Skipped 1 " in cli("resolve", path, "--resume", "--db", embedded)[2]

    assert [skipped(), skipped()] == [False, True]
    monkeypatch.setattr(resuming, "version", lambda _: "99")
    monkeypatch.setattr(resuming, "release", resuming.release.__wrapped__)
    assert [skipped(), skipped()] == [False, True]
    (newer := tmp_path / "pipeline").mkdir()
    (newer / "config.cfg").touch()
    (newer / "meta.json").write_text('{"version": "3.8.1"}')
    monkeypatch.setattr(pipelines, "locate", lambda _: str(newer))
    monkeypatch.setattr(pipelines, "load", pipelines._load)  # the one in memory still parses
    assert [skipped(), skipped()] == [False, True]


@pytest.mark.parametrize("form", ["table", "jsonl", "conllu", "webanno", "html"])
def test_a_stored_document_needs_neither_its_file_nor_a_parse(cli, db, tmp_path, monkeypatch, form):
    (path := tmp_path / "a.txt").write_text(f"“Well” 😀\r\n\r\n{HOUSE}", newline="")
    first = cli("resolve", path, "--format", form, "--db", db)
    assert cli("resolve", path, "--resume", "--format", form, "--db", db)[1] == first[1]
    path.unlink()
    monkeypatch.setattr(pipelines, "load", lambda name: pytest.fail("parsed again"))
    for how in ("--as-stored", "--from-store"):
        assert cli("resolve", how, "a", "--format", form, "--db", db) == first
    assert "no document has the id 'b'" in cli("resolve", "--from-store", "b", "--db", db)[2]


def test_given_markables_and_metadata_are_stored(db, tmp_path):
    metadata = {"url": "it's <here>", "year": 2024, "tags": ["a"]}
    with Resolver(db) as resolver:
        [rent] = resolver.resolve_files(shutil.copy(DATA / "rent.conllu", tmp_path))
        [house] = resolver.resolve_texts([{"id": "z", "text": HOUSE, "metadata": metadata}])
        for found in (resolver.resolve_stored(), resolver.stored()):
            assert [x.to_dict() for x in found] == [rent.to_dict(), house.to_dict()]
        query = "MATCH (d:Document)-[:HAS_METADATA]->(m) WHERE m.numeric > 2000 RETURN m.key AS key"
        assert resolver.graph.query(query).rows == [{"key": "year"}]
    assert (house.metadata, bool(pairs(rent))) == (metadata, True)
