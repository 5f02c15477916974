"""The commands `kg load` and `kg unload`."""

from pathlib import Path
from typing import Any

import click

from kg.cli.common import LANGUAGE, PATH, db_option, examples, pairs
from kg.support.wording import counted


def described(source: dict[str, Any]) -> str:
    relations = counted(source["parts"] + source["kinds"], "relation")
    return (
        f"{counted(source['concepts'], 'concept')}, {counted(source['labels'], 'label')}, "
        f"{relations} ({source['parts']:,} part of, {source['kinds']:,} kind of)"
    )


@click.command(
    epilog=examples(
        "kg load",
        "kg load my-knowledge --db bolt://localhost:7687",
        "kg load pumps.ttl",
        "kg load bom.xlsx --name plant --column part=Item --column whole=Unit",
    )
)
@click.argument("folder", metavar="[FOLDER|FILE]", type=PATH, required=False)
@click.option(
    "--lang",
    type=LANGUAGE,
    help="Load only this language; for a file, that of its labels. [default: both]",
)
@click.option("--name", help="The name of a file's source. [default: the file's, less its ending]")
@click.option(
    "--column",
    "columns",
    multiple=True,
    callback=pairs,
    metavar="ROLE=COLUMN",
    help="A table's column, by its header or number, for part, whole, whole_name, aliases, kind, "
    "id or level.",
)
@click.option(
    "--part-of",
    multiple=True,
    metavar="PROPERTY",
    help="Another property of an ontology that leads from a part to its whole.",
)
@click.option("--has-part", multiple=True, metavar="PROPERTY", help="One that leads the other way.")
@db_option
def load(
    folder: Path | None,
    lang: str | None,
    columns: list[tuple[str, str]],
    db: str | None,
    **options: Any,
) -> None:
    """Load the bundled knowledge, a FOLDER that `kg build` wrote, or a FILE of your own concepts.

    A folder replaces the language's knowledge. A file is a table of parts and wholes (CSV, TSV,
    XLSX), RDF or OBO; it stands on top of that knowledge, and replaces only the source of its name.
    Documents and links are kept, and it is safe to repeat.
    """
    from kg.api import Graph

    with Graph(db) as graph:
        for loaded in graph.load(folder, language=lang, columns=dict(columns), **options):
            done = "Loaded" if loaded.changed else "Already loaded:"
            if loaded.source:
                _report(
                    done, loaded.source, has_documents=loaded.changed and bool(graph.documents())
                )
                continue
            what = f"{folder or 'the bundled knowledge'} for '{loaded.language}'"
            click.echo(f"{done} {what} ({loaded.fingerprint})", err=True)


def _report(done: str, source: dict[str, Any], has_documents: bool) -> None:
    from kg.query.tables import visible

    lines = [f"{done} the source {source['name']!r}: {described(source)}."]
    if source["replaced"]:
        lines.append(f"It replaces what was loaded from {source['replaced']}.")
    lines += source["notes"]
    if source["passed_over"]:
        lines.append("Passed over:")
        lines += [f"  {what}: {count:,}" for what, count in source["passed_over"].items()]
    if not source["parts"]:
        lines.append(
            "Without parts it makes no links. Name what holds them with --column, or in an "
            "ontology with --part-of or --has-part."
        )
    if has_documents:
        lines.append("To use it on the stored documents, run: resolve --from-store")
    click.echo("\n".join(map(visible, lines)), err=True)


@click.command(epilog=examples("kg unload pumps"))
@click.argument("name")
@db_option
def unload(name: str, db: str | None) -> None:
    """Take out a source of concepts. Its links stay until their documents are resolved again."""
    from kg.api import Graph

    with Graph(db) as graph:
        source = graph.unload(name)
    click.echo(f"Unloaded the source {name!r}: {described(source)}.", err=True)
