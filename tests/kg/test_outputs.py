"""No output lands on a store or on an input."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import BIN, DATA, HAUS, HOUSE, ROOT


@pytest.fixture
def here(tmp_path, embedded, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("s", "other"):
        shutil.copy(embedded, name)
    Path("in").mkdir()
    Path("in/a.txt").write_text(HOUSE)
    Path("q.cypher").write_text("RETURN 1")
    Path("p.jsonl").write_text("{}")
    shutil.copy(DATA / "rent.tsv", "gold.tsv")
    shutil.copy(ROOT / "examples/rules/part_whole.cypher", "rule.cypher")
    Path("link").symlink_to("s")
    Path("there").symlink_to("in")
    os.link("s", "hard")
    return tmp_path


def contents(folder):
    return {p: p.read_bytes() for p in folder.rglob("*") if p.is_file() and p.suffix != ".lock"}


COMMANDS = [
    "resolve in/a.txt",
    "resolve --as-stored",
    "resolve evaluate gold.tsv",
    "resolve train gold.tsv",
    "kg query links",
    "kg export",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_writes_over_a_store(here, cli, command):
    before = contents(here)
    for target in ("./s", "in/../s", "link", "hard", "s.wal", "s.lock", "other", "other.wal"):
        status, _, err = cli(*command.split(), "--db", "s", "-o", target)
        assert (status, "write the output elsewhere" in err) == (1, True), target
    assert contents(here) == before


@pytest.mark.parametrize(
    "command",
    [
        "resolve in -o there/a.txt",
        "resolve in -o in/",
        "resolve in/a.txt --rules rule.cypher -o rule.cypher",
        "resolve evaluate gold.tsv -o ./gold.tsv",
        "resolve evaluate gold.tsv --predictions p.jsonl -o p.jsonl",
        "resolve train gold.tsv --rules . -o rule.cypher",
        "kg query q.cypher -o q.cypher",
        "kg copy s.wal",
        "kg copy hard",
    ],
)
def test_no_command_writes_over_an_input(here, cli, command):
    before = contents(here)
    status, _, err = cli(*command.split(), "--db", "s")
    assert (status, err.count("\n"), "this is" in err, contents(here)) == (1, 1, True, before)


def test_one_files_table_does_not_replace_another_input(here, cli):
    Path("in/a.md").write_text(HAUS)
    Path("in/0.md").write_text(HAUS)
    before = contents(here)
    assert cli("resolve", "in", "-o", "there/", "--db", "s")[0] == 1
    assert contents(here) == before
    assert cli("resolve", "in", "-o", "in/", "--format", "jsonl", "--db", "s")[0] == 0


def test_a_new_store_and_redirected_input_are_protected(here, cli):
    assert cli("resolve", "in", "-o", "./", "--db", "a.txt")[0] == 1
    assert not Path("a.txt").exists()
    with Path("in/a.txt").open() as text:
        command = [BIN / "resolve", "-", "-o", "in/a.txt", "--db", "s"]
        assert subprocess.run(command, stdin=text).returncode == 1
    assert Path("in/a.txt").read_text() == HOUSE


def test_a_build_does_not_replace_the_folder_that_holds_its_input(here, cli, knowledge_folders):
    shutil.copytree(knowledge_folders / "en", "k")
    before = contents(here)
    status, _, err = cli("kg", "build", "-o", "k", "--list", "boss=k/lexicons/role.txt")
    assert (status, "an input too" in err, contents(here)) == (1, True, before)
