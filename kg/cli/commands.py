"""The `kg` command."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import click

from kg.cli import common
from kg.cli.common import (
    LANGUAGE,
    PATH,
    SETTINGS,
    assignments,
    db_option,
    examples,
    format_option,
    names,
    output_option,
    pairs,
    rules_option,
    scheduler_option,
)
from kg.cli.loading import described, load, unload
from kg.export import BASE
from kg.export import FORMATS as EXPORT_FORMATS
from kg.languages import DEFAULT
from kg.support.wording import counted


@click.group(
    "kg",
    context_settings=SETTINGS,
    epilog=examples(
        "kg load",
        "kg status",
        'kg query "MATCH (a)-[l:BRIDGES_TO]->(b) RETURN a.text, b.text, l.rule"',
    ),
)
@click.version_option(package_name="bridgegraph")
def kg() -> None:
    """Manage and explore bridgegraph's graph of knowledge, documents and links."""


kg.add_command(load)
kg.add_command(unload)


@kg.command(
    epilog=examples(
        "kg build -o mine --list role=roles.txt --inquirer inquirerbasic.csv",
        "kg build -o mine --prepositions all news/*.txt.gz",
        "kg build -o mine-de --lang de --germanet GN_V170_XML",
    )
)
@click.argument("corpora", metavar="[CORPUS]...", type=PATH, nargs=-1)
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="DIR", help="The folder to write."
)
@click.option("--lang", "language", type=LANGUAGE, default=DEFAULT, show_default=True)
@click.option(
    "--political-corpus",
    "political_corpora",
    type=PATH,
    multiple=True,
    help="One more corpus, whose typical nouns become the list `political`.",
)
@click.option(
    "--prepositions",
    type=click.Choice(["top3", "all"]),
    help="Count a noun's three commonest prepositions, or all. [default: top3 for en, all for de]",
)
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=2,
    show_default=True,
    help="Add no pair of nouns that is seen less often.",
)
@click.option(
    "--nltk-data", is_flag=True, help="Fetch WordNet, NomBank and part of the WSJ (500 MB)."
)
@click.option("--wordnet", type=PATH, help="The folder of WordNet 3.0's database files.")
@click.option("--nombank", type=PATH, help="NomBank 1.0: its folder or its propositions file.")
@click.option("--treebank", type=PATH, help="A folder of the Penn Treebank's wsj_*.mrg files.")
@click.option("--inquirer", type=PATH, help="The General Inquirer as CSV or TSV.")
@click.option(
    "--translations", type=PATH, help="A German tab file of the Open Multilingual Wordnet."
)
@click.option("--germanet", type=PATH, help="The folder of GermaNet's XML files.")
@click.option(
    "--root",
    multiple=True,
    callback=pairs,
    metavar="LIST=WORD",
    help="Make a list from the hyponyms of this GermaNet word or synset id.",
)
@click.option(
    "--list",
    "lists",
    multiple=True,
    callback=pairs,
    metavar="NAME=FILE",
    help="Add or replace a word list, one entry a line.",
)
@click.option("--from-scratch", is_flag=True, help="Take nothing from the bundled knowledge.")
@click.option("--model", metavar="NAME|DIR", help="The spaCy pipeline that tags the corpora.")
@click.option("--jobs", type=click.IntRange(1), help="Processes that count. [default: every core]")
@scheduler_option
def build(
    output: Path,
    root: list[tuple[str, str]],
    lists: list[tuple[str, str]],
    **settings: Any,
) -> None:
    """Make a knowledge folder from lexical resources, word lists and text corpora.

    A CORPUS is text, plain, gzip or xz, or a folder of such files. Its counts are added to
    the bundled ones, and whatever your sources do not yield is taken from the bundled knowledge.
    An interrupted count resumes when run again.
    """
    from kg.knowledge.sources.build import build_knowledge

    manifest = build_knowledge(
        output,
        word_lists=dict(lists),
        germanet_roots={name: [word for n, word in root if n == name] for name, _ in root},
        **settings,
    )
    if "added" in manifest:
        _say_what_was_added(manifest["added"])
    sizes = ", ".join(f"{table['rows']:,} {name}" for name, table in manifest["tables"].items())
    click.echo(f"Wrote {len(manifest['lexicons'])} lists and rows of {sizes}.", err=True)
    click.echo(f"Use them with: kg load {output}", err=True)


def _say_what_was_added(added: dict[str, Any]) -> None:
    click.echo(f"Added {counted(added['tokens'], 'token')} to the bundled counts.", err=True)
    for name, changes in added["tables"].items():
        rows = ", ".join(f"{number:,} {change}" for change, number in changes.items())
        click.echo(f"  {name}: {rows}", err=True)
    for name, number in added["lexicons"].items():
        click.echo(f"  the list {name}: {counted(number, 'new word')}", err=True)


@kg.command()
@format_option("table", "json")
@db_option
def status(output_format: str, db: str | None) -> None:
    """Show what is stored."""
    from kg.api import Graph

    with Graph(db) as graph:
        stored = graph.status()
    if output_format == "json":
        click.echo(json.dumps(stored, indent=2, ensure_ascii=False))
        return
    click.echo(f"Store: {stored['location']} ({stored['engine']}, format {stored['format']})")
    if not stored["knowledge"]:
        click.echo("Knowledge: none; `kg load` loads the bundled one")
    for language, knowledge in stored["knowledge"].items():
        state = "" if knowledge["complete"] else "; NOT FINISHED, run `kg load` again"
        click.echo(
            f"Knowledge {language}: {knowledge['origin']} ({knowledge['fingerprint']}){state}"
        )
        click.echo("  " + ", ".join(f"{n} {t['rows']:,}" for n, t in knowledge["tables"].items()))
        click.echo("  lists: " + ", ".join(knowledge["lexicons"]))
    for source in stored["sources"]:
        click.echo(f"Source {source['name']}: {source['origin']} ({source['fingerprint']})")
        click.echo(f"  {described(source)}")
    click.echo(
        ", ".join(
            f"{k.capitalize()}: {stored[k]:,}"
            for k in (
                "documents",
                "markables",
                "entities",
                "links",
                "statements",
                "identities",
                "decisions",
            )
        )
    )
    for row in stored["made_by"]:
        made_by = ", ".join(f"{key} {row[key]}" for key in ("system", "model", "knowledge"))
        click.echo(f"  {row['documents']:,} in {row['language']}: {made_by}")


@kg.command(
    epilog=examples(
        "kg rules --lang en",
        "kg rules building_part --lang en > mine/part.cypher",
        "kg rules --check mine/",
    )
)
@click.argument("name", required=False)
@click.option("--lang", type=LANGUAGE, help="Only this language's rules.")
@click.option("--system", type=click.Choice(["rules", "paper"]), default="rules", show_default=True)
@click.option("--coreference", is_flag=True, help="List the rules that join mentions instead.")
@click.option(
    "--constraints", is_flag=True, help="List the rules that keep mentions apart instead."
)
@rules_option
@format_option("table", "jsonl", "csv")
@click.option(
    "--check",
    type=PATH,
    metavar="FOLDER",
    help="Run each rule's example, and name misspellings and what differs between the engines.",
)
@db_option
def rules(
    name: str | None,
    lang: str | None,
    system: str,
    coreference: bool,
    constraints: bool,
    rules: tuple[Path, ...],
    output_format: str,
    check: Path | None,
    db: str | None,
) -> int:
    """List the rules in order of priority, or print the rule NAME as plain Cypher."""
    if check:
        return _check_rules(check, db, output_format)
    from kg.query.tables import table_of, write_table
    from kg.rules.calibration import list_rules

    listed = list_rules(
        system,
        language=lang,
        rules=rules,
        only=[name] if name else [],
        coreference=coreference,
        constraints=constraints,
    )
    if name and output_format == "table":
        click.echo("\n".join(dict.fromkeys(rule.text for rule in listed)), nl=False)
        return 0
    columns = ["language", "name", "relation", "confidence", "parameters", "captures"]
    if output_format != "table":
        columns += ["priority", "example", "source", "path", "text", "preposition"]
    rows = [{column: getattr(rule, column) for column in columns} for rule in listed]
    write_table(table_of(rows), output_format, sys.stdout)
    return 0


def _check_rules(folder: Path, db: str | None, output_format: str) -> int:
    from importlib.metadata import entry_points

    from kg.query.tables import table_of, visible, write_table

    # An example must be parsed and resolved, which is the work of the layer above.
    checked = entry_points(group="bridgegraph")["check_rules"].load()(folder, db=db)
    if output_format != "table":
        write_table(table_of(checked), output_format, sys.stdout)
    for rule in checked if output_format == "table" else ():
        links = "; ".join(" -> ".join(ends) for ends in rule["finds"])
        click.echo(visible(f"{'FAIL' if rule['problems'] else 'ok  '} {rule['path']}  {links}"))
        for problem in rule["problems"]:
            click.echo(f"       {problem}")
    return 1 if any(rule["problems"] for rule in checked) else 0


@kg.command(epilog=examples("kg remove house letter-2", "kg remove --all"))
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Drop every document; knowledge stays.")
@click.option("--with-decisions", is_flag=True, help="Drop reviewed documents without asking.")
@db_option
def remove(ids: tuple[str, ...], everything: bool, with_decisions: bool, db: str | None) -> None:
    """Drop documents, with their markables and links."""
    if bool(ids) == everything:
        raise click.UsageError("Give either the ids of documents or --all.")
    from kg.api import Graph
    from kg.store.documents import DecisionsAtStake

    with Graph(db) as graph:
        chosen = graph.documents() if everything else ids
        try:
            count = graph.remove(chosen, with_decisions=with_decisions)
        except DecisionsAtStake as refusal:
            if not sys.stdin.isatty():
                raise
            click.confirm(f"{refusal.what} Go on?", abort=True, err=True)
            count = graph.remove(chosen, with_decisions=True)
    click.echo(f"Removed {counted(count, 'document')}.", err=True)


@kg.command(
    epilog=examples(
        'kg query "MATCH (a)-[l:BRIDGES_TO]->(b) RETURN a.text, b.text, l.rule" --format csv',
        "kg query neighbours --param word=door",
        "kg query my-question.cypher",
        "kg query --list",
    )
)
@click.argument("cypher", metavar="[CYPHER|FILE|NAME]", required=False)
@click.option("--list", "list_names", is_flag=True, help="List the named queries.")
@click.option(
    "--param",
    "parameters",
    multiple=True,
    callback=assignments,
    metavar="NAME=VALUE",
    help="A value for $NAME: JSON, or else plain text.",
)
@click.option("--write", is_flag=True, help="Allow the query to change the graph.")
@format_option("table", "jsonl", "csv")
@output_option
@db_option
def query(
    cypher: str | None,
    list_names: bool,
    parameters: dict[str, Any],
    write: bool,
    output_format: str,
    output: Path | None,
    db: str | None,
) -> int:
    """Run Cypher, a file of it, or a named query; with none, open a prompt.

    Queries are read-only unless --write is given.
    """
    from cypher.tokens import parameters as parameters_of
    from kg.api import Graph
    from kg.cli.prompt import run_prompt
    from kg.outputs import Protected
    from kg.query.named import find_query, named_queries
    from kg.query.tables import table_of, write_table
    from kg.support.files import read_text, writing

    is_file = cypher and (cypher.lower().endswith((".cypher", ".cql")) or os.path.isfile(cypher))  # noqa: PTH113
    Protected(db, [cypher or "-"] if is_file or cypher in (None, "-") else []).check(output)
    with writing(output) as stream:

        def show_names() -> None:
            rows = [
                {"name": name, "parameters": named.defaults, "captures": named.captures}
                for name, named in named_queries().items()
            ]
            write_table(table_of(rows), output_format, stream)

        def show(text: str, values: dict[str, Any]) -> None:
            # Opened for each query, so that an idle prompt does not hold an embedded store.
            with Graph(db) as graph:
                table = graph.query(text, values, write=write)
                asks_for_statements = ":Statement" in find_query(text).text
                if asks_for_statements and not table.rows and not graph.status()["statements"]:
                    click.echo(
                        "This store has no statements; `resolve --statements` finds them.", err=True
                    )
            write_table(table, output_format, stream)

        def show_typed(text: str) -> None:
            used = parameters_of(find_query(text).text)
            show(text, {name: value for name, value in parameters.items() if name in used})

        if list_names:
            show_names()
        elif cypher in (None, "-"):
            return run_prompt(show_typed, show_names)
        elif cypher is not None:
            show(read_text(Path(cypher)) if is_file else cypher, parameters)
    return 0


@kg.command(
    epilog=examples(
        "kg export -o links.ttl --base https://example.com/corpus/",
        "kg export --format ntriples --knowledge --min-confidence 0.3 > all.nt",
        "kg export -o links.graphml --document house",
    )
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(EXPORT_FORMATS),
    help="[default: by the ending of -o, else turtle]",
)
@output_option
@click.option(
    "--base", default=BASE, show_default=True, metavar="IRI", help="What all IRIs start with."
)
@click.option("--document", "documents", multiple=True, metavar="ID", help="Only these documents.")
@click.option("--rule", "rules", multiple=True, callback=names, help="Only these rules' links.")
@click.option("--min-confidence", type=click.FloatRange(0, 1), default=0.0, metavar="P")
@click.option("--knowledge", is_flag=True, help="Add the lexicons, ratios and connectivity.")
@click.option("--entities", is_flag=True, help="In GraphML, make the nodes entities, not phrases.")
@db_option
def export(output_format: str | None, output: Path | None, db: str | None, **options: Any) -> None:
    """Write the links and entities as RDF or GraphML."""
    from kg.api import Graph

    endings = {".nt": "ntriples", ".jsonld": "jsonld", ".json": "jsonld", ".graphml": "graphml"}
    with Graph(db) as graph:
        by_ending = endings.get(output.suffix.lower() if output else "", "turtle")
        graph.export(output, output_format or by_ending, **options)


@kg.command(
    epilog=examples("kg copy bolt://localhost:7687", "kg copy bolt://localhost:7687 backup.lbug")
)
@click.argument("stores", metavar="[SOURCE] TARGET", nargs=-1, required=True)
@db_option
def copy(stores: tuple[str, ...], db: str | None) -> None:
    """Copy a whole store to a new one, embedded or Neo4j. This is also the backup.

    Without a SOURCE, the store of --db is copied.
    """
    if len(stores) > (1 if db else 2):
        raise click.UsageError("Give one source and one target.")
    from kg.api import Graph
    from kg.store import store_files
    from kg.support.errors import InputError
    from kg.support.paths import default_db

    source = stores[0] if len(stores) == 2 else db or default_db()
    if any(not path.exists() for path in store_files(source)[:1]):
        raise InputError(f"{source}: no such store")
    with Graph(source) as graph:
        sizes = graph.copy_to(stores[-1])
    nouns = {"Document": "document", "BRIDGES_TO": "link", "Lemma": "lemma"}
    copied = ", ".join(counted(sizes[n], noun) for n, noun in nouns.items())
    click.echo(f"Copied {copied} to {stores[-1]}", err=True)


def main() -> None:
    common.main(kg)
