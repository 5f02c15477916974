"""The two promises: programs keep working, and what was stored keeps opening."""

import inspect
import lzma
import re
import shutil
import subprocess
import sys

import click
import pytest
import spacy
from support import DATA, HOUSE, ROOT, pairs

import bridgegraph
from kg import pipelines
from kg.cli import kg
from kg.commands import SETTINGS
from kg.store import schema
from resolver.cli import resolve
from resolver.systems.hybrid.judge import read_judge
from resolver.web.app import create_app

FORMAT_1 = DATA / "format-1"
COMMANDS = {
    f"{group.name} {name}": command
    for group in (kg, resolve)
    for name, command in group.commands.items()
}


def public_surface():
    def parameters(name, function):
        for at, p in enumerate(inspect.signature(function).parameters.values()):
            place = f"{at}:" * (p.kind is p.POSITIONAL_OR_KEYWORD)
            default = "" if p.default is p.empty else f"={p.default!r}"
            yield f"python {name}({place}{p.name}{default})"

    for name in bridgegraph.__all__:
        thing = getattr(bridgegraph, name)
        yield f"python {name}"
        if hasattr(thing, "__dataclass_fields__"):
            yield from (f"python {name}.{field}" for field in thing.__dataclass_fields__)
        elif not (inspect.isclass(thing) and issubclass(thing, Exception)):
            yield from parameters(name, thing)
        for member, method in inspect.getmembers(thing, inspect.isfunction):
            if not member.startswith("_"):
                yield from parameters(f"{name}.{member}", method)
    for name, command in COMMANDS.items():
        for option in command.params:
            choices = getattr(option.type, "choices", [""])
            flags = option.opts if isinstance(option, click.Option) else ["ARGUMENT"]
            yield from (f"{name} {flag} {choice}".strip() for flag in flags for choice in choices)
    for label, properties in (
        schema.NODES | {n: e.properties for n, e in schema.EDGES.items()}
    ).items():
        yield from (f"graph {label}.{name}" for name in properties or [""])
    yield from (f"route {path}" for path in create_app().openapi()["paths"])
    yield from (f"rule {rule.language}:{rule.name}" for rule in bridgegraph.list_rules())
    yield from (f"query {path.stem}" for path in (ROOT / "cypher/queries").iterdir())


def command_reference():
    parts = ["# Commands\n\nMade from `--help` by `python tests/test_release.py`."]
    for name, command in COMMANDS.items():
        context = click.Context(command, info_name=name, terminal_width=100, **SETTINGS)
        parts.append(f"## {name}\n\n```\n{command.get_help(context)}\n```")
    return "\n\n".join(parts) + "\n"


def test_the_public_surface_is_as_pinned():
    """A line may be added to the file, by running this module. None may ever be taken away."""
    pinned, now = set((DATA / "public.txt").read_text().splitlines()), set(public_surface())
    assert sorted(pinned - now) == []
    assert sorted(now - pinned) == []


def test_the_command_reference_is_current():
    def words(text):
        return re.findall(r"--?\w[\w-]*|\w+", text)  # click's versions differ in layout

    assert words((ROOT / "docs/commands.md").read_text()) == words(command_reference())


def test_the_docs_name_every_property_of_the_graph():
    text = (ROOT / "docs/graph.md").read_text()
    names = {
        n
        for label in ("Lemma", "Lexicon", "Document", "Sentence", "Markable")
        for n in schema.NODES[label]
    }
    assert {name for name in names if f"`{name}`" not in text} == set()


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_docs_examples_run(bundled, embedded, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KG_DB", embedded)
    shutil.copy(embedded, "example.lbug")
    load = spacy.load
    monkeypatch.setattr(spacy, "load", lambda name: load(pipelines.locate(name)))
    for code in blocks("python.md", "python"):
        exec(code, {})
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("The roof -> a house building_part")
    assert lines[-1].startswith("The roof house building_part part")
    (tmp_path / "author.cypher").write_text(blocks("rules.md", "cypher")[0])
    with bridgegraph.Resolver(bundled, rules=tmp_path, store=False) as resolver:
        found = resolver.resolve("We read a novel. The author lives in Hull.")
    assert pairs(found) == [("The author", "a novel", "author")]


def test_the_example_rule_runs(db):
    with bridgegraph.Resolver(db, rules=ROOT / "examples/rules") as resolver:
        found = resolver.resolve("She bought a bicycle. The pedals were loose.")
    assert pairs(found) == [("The pedals", "a bicycle", "part_whole")]


def test_help_imports_nothing_heavy():
    code = "import sys, kg.cli, resolver.cli; print(*{'numpy', 'spacy', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_a_store_of_format_1_opens_whole(tmp_path):
    (tmp_path / "old.lbug").write_bytes(lzma.decompress((FORMAT_1 / "store.lbug.xz").read_bytes()))
    with bridgegraph.Resolver(tmp_path / "old.lbug") as resolver:
        assert [row["anaphor"] for row in resolver.graph.query("links")] == [
            "Der Keller",
            "The roof",
        ]
        assert pairs(resolver.resolve(HOUSE)) == [("The roof", "a house", "building_part")]


def test_knowledge_of_format_1_loads(db):
    with bridgegraph.Graph(db) as graph:
        graph.load(FORMAT_1 / "knowledge")
        assert [row["neighbour"] for row in graph.query("neighbours")] == ["shed", "house", "hut"]


@pytest.mark.parametrize(
    ("system", "name"),
    [("rules", "rules.json"), ("svm-rules", "svm.json"), ("hybrid", "judge.safetensors")],
)
def test_weights_of_format_1_are_read(embedded, system, name):
    with bridgegraph.Resolver(embedded, system=system, weights=FORMAT_1 / name) as resolver:
        if system == "hybrid":  # reading is all that can be asked without its encoder
            assert len(read_judge(FORMAT_1 / name).members) == 1
        else:
            assert pairs(resolver.resolve(HOUSE)) == [("The roof", "a house", "building_part")]


if __name__ == "__main__":
    path = DATA / "public.txt"
    path.write_text("\n".join(sorted({*public_surface(), *path.read_text().splitlines()})) + "\n")
    (ROOT / "docs/commands.md").write_text(command_reference())
