"""The command `resolve unify`."""

import json
import sys

import click

from kg.cli.common import db_option, examples, format_option

MAX_SHOWN = 5  # entities of one identity, in the table


@click.command(
    epilog=examples(
        "resolve unify",
        "resolve unify --format jsonl > identities.jsonl",
        "kg query said_of --param name='Barack Obama'",
    )
)
@format_option("table", "jsonl")
@db_option
def unify(output_format: str, db: str | None) -> None:
    """Group the named entities of all stored documents into identities.

    The table shows those with several entities, and JSON Lines has all. Run it again after you
    have resolved more documents, or the same ones anew.
    """
    from kg.api import Graph, store_of
    from kg.query.tables import table_of, write_table
    from resolver.review import identities

    with Graph(db) as graph:
        unified = identities.unify(store_of(graph))
    several = [identity for identity in unified if len(identity.entities) > 1]
    if output_format == "jsonl":
        for identity in unified:
            click.echo(json.dumps(identity.to_dict(), ensure_ascii=False))
    elif several:
        rows = []
        for identity in several:
            entities = [f"{each.document}#{each.entity}" for each in identity.entities]
            more = [f"and {len(entities) - MAX_SHOWN} more"] if entities[MAX_SHOWN:] else []
            rows.append(
                {name: getattr(identity, name) for name in ("id", "name", "type")}
                | {"aliases": "; ".join(identity.aliases)}
                | {"entities": ", ".join(entities[:MAX_SHOWN] + more)}
            )
        write_table(table_of(rows), "table", sys.stdout)
    if unified:
        named = sum(len(identity.entities) for identity in unified)
        click.echo(
            f"Named entities: {named:,}. Identities: {len(unified):,}, "
            f"of which {len(several):,} have several.",
            err=True,
        )
    else:
        click.echo("No stored document has a named entity; `resolve` stores some.", err=True)
