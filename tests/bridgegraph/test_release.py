"""The two promises: programs keep working, and what was stored keeps opening."""

import inspect
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click
import pytest
import spacy
from spacy.language import Language
from support import DATA, FORMAT_1, HOUSE, ROOT, need_encoder, old_store, pairs

import bridgegraph
import bridgegraph.langchain
import bridgegraph.neo4j_graphrag
import bridgegraph.spacy
from kg.cli.commands import kg
from kg.cli.common import SETTINGS
from kg.languages import pipelines
from kg.query.named import named_queries
from kg.store import schema
from resolver.cli.commands import resolve
from resolver.web.app import create_app

REFERENCE = "## Reference\n\n"
OURS = ("bridgegraph", "kg", "resolver")
COMMANDS = {
    f"{prefix} {name}": command
    for prefix, group in (
        ("kg", kg),
        ("resolve", resolve),
        ("resolve review", resolve.commands["review"]),
    )
    for name, command in group.commands.items()
}


def public_surface():
    def parameters(name, function):
        for at, p in enumerate(inspect.signature(function).parameters.values()):
            place = f"{at}:" * (p.kind is p.POSITIONAL_OR_KEYWORD)
            default = "" if p.default is p.empty else f"={p.default!r}"
            yield f"python {name}({place}{p.name}{default})"

    modules = bridgegraph, bridgegraph.langchain, bridgegraph.neo4j_graphrag
    for name, thing in ((n, getattr(module, n)) for module in modules for n in module.__all__):
        yield f"python {name}"
        if hasattr(thing, "__dataclass_fields__"):
            yield from (f"python {name}.{field}" for field in thing.__dataclass_fields__)
        elif not (inspect.isclass(thing) and issubclass(thing, Exception)):
            yield from parameters(name, thing)
        for member, method in inspect.getmembers(thing, inspect.isfunction):
            if not member.startswith("_") and method.__module__.startswith(OURS):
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
    routes = create_app().openapi()
    for path, methods in routes["paths"].items():
        for method, route in methods.items():
            names = [parameter["name"] for parameter in route.get("parameters", [])]
            yield from (f"route {method} {path} {name}".strip() for name in ["", *names])
    for name in ("Text", "Cypher", "EditedRule", "Decided"):
        yield from (f"body {name}.{p}" for p in routes["components"]["schemas"][name]["properties"])
    yield from (f"component {key}" for key in Language.get_factory_meta("bridging").default_config)
    for rule in (
        *bridgegraph.list_rules(),
        *bridgegraph.list_rules(coreference=True, constraints=True),
    ):
        yield from (f"rule {rule.language}:{rule.name} {p}".strip() for p in ["", *rule.parameters])
    with tempfile.TemporaryDirectory() as folder:
        yield from output_fields(old_store(Path(folder)))


def fields(name, value):
    yield name
    if isinstance(value, list):
        yield from (field for item in value for field in fields(name, item))
    elif isinstance(value, dict) and not name.endswith(".evidence"):
        by_name = name.endswith((".rules", ".rule_rates", ".subtypes", ".lexicons", ".knowledge"))
        for key, item in value.items():
            yield from fields(f"{name}.{'*' if by_name else key}", item)


def output_fields(db):
    gold = DATA / "rent.tsv"
    options = {"db": db, "errors": True, "against": "paper", "setting": "anaphors"}
    yield from fields("output evaluate", bridgegraph.evaluate(gold, **options))
    with bridgegraph.Resolver(db) as resolver:
        yield from fields("output status", resolver.graph.status())
        text = "We rented a house. It had a shed. The roof leaked."
        yield from fields("output jsonl", resolver.resolve(text, id="shed").to_dict())
        for phrase in ("roof", "house"):
            yield from fields("output explain", resolver.explain("shed", phrase))
        for name, query in named_queries().items():
            names = [*resolver.graph.query(name).columns, *(f"${p}" for p in query.defaults)]
            yield from (f"query {name} {column}" for column in names)


def command_reference():
    parts = ["# Commands\n\nMade from `--help` by `make pins`."]
    for name, command in COMMANDS.items():
        context = click.Context(command, info_name=name, terminal_width=100, **SETTINGS)
        parts.append(f"## {name}\n\n```\n{command.get_help(context)}\n```")
    return "\n\n".join(parts) + "\n"


def python_reference():
    def entry(name, thing):
        signature = inspect.signature(thing)
        plain = [
            p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"
        ]
        call = f"{name}{signature.replace(parameters=plain, return_annotation=signature.empty)}"
        about = (inspect.getdoc(thing) or "").partition("\n\n")[0]
        return f"- `{call}`" + f": {about}" * (bool(about) and not about.startswith(name))

    lines = []
    for module in (bridgegraph, bridgegraph.langchain, bridgegraph.neo4j_graphrag):
        lines += ["", f"### {module.__name__}", ""]
        for name in module.__all__:
            thing = getattr(module, name)
            if inspect.isclass(thing) and issubclass(thing, Exception):
                lines.append(f"- `{name}`: {inspect.getdoc(thing)}")
                continue
            lines.append(entry(name, thing))
            own = vars(thing).items() if inspect.isclass(thing) else ()
            lines += [
                f"  {entry(member, method)}"
                for member, method in own
                if inspect.isfunction(method) and not member.startswith("_")
            ]
    return "\n".join([f"{REFERENCE}Made from the code by `make pins`.", *lines, ""])


def test_the_python_reference_is_current():
    assert (ROOT / "docs/python.md").read_text().endswith(python_reference())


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
    bookkeeping = {"Store", "Knowledge", "ConceptSource", "ConceptLabel"}
    assert all(f"`{label}`" in text for label in bookkeeping)
    names = {name for label in schema.NODES.keys() - bookkeeping for name in schema.NODES[label]}
    assert {name for name in names if f"`{name}`" not in text} == set()


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_docs_examples_run(bundled, embedded, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KG_DB", embedded)
    shutil.copy(embedded, "example.lbug")
    load = spacy.load
    monkeypatch.setattr(spacy, "load", lambda name, **more: load(pipelines.locate(name), **more))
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
    code = "import sys, kg.cli.commands, resolver.cli.commands; "
    code += " print(*{'numpy', 'spacy', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_knowledge_of_format_1_loads(db):
    with bridgegraph.Graph(db) as graph:
        graph.load(FORMAT_1 / "knowledge")
        assert [row["neighbour"] for row in graph.query("neighbours")] == ["shed", "house", "hut"]


@pytest.mark.parametrize(
    ("system", "name"),
    [("rules", "rules.json"), ("svm-rules", "svm.json"), ("hybrid", "judge.safetensors")],
)
def test_weights_of_format_1_are_read(embedded, system, name):
    if system == "hybrid":
        need_encoder("FacebookAI/roberta-base")
    with bridgegraph.Resolver(embedded, system=system, weights=FORMAT_1 / name) as resolver:
        assert pairs(resolver.resolve(HOUSE)) == [("The roof", "a house", "building_part")]


if __name__ == "__main__":
    path = DATA / "public.txt"
    path.write_text("\n".join(sorted({*public_surface(), *path.read_text().splitlines()})) + "\n")
    page = ROOT / "docs/python.md"
    page.write_text(page.read_text().partition(REFERENCE)[0] + python_reference())
    (ROOT / "docs/commands.md").write_text(command_reference())
