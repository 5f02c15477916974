"""The commands of `resolve review`."""

import json
import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from kg.cli.common import SETTINGS, db_option, examples, format_option, options
from kg.languages.base import PREPOSITIONS
from kg.support.wording import counted
from resolver.formats import GOLD_FORMATS

if TYPE_CHECKING:
    from resolver.review.api import Review
    from resolver.review.decisions import Decision


def _offsets(_context: object, _option: object, value: str | None) -> tuple[int, int] | None:
    if value is None:
        return None
    if not (match := re.fullmatch(r"(\d{1,9}):(\d{1,9})", value.strip())):
        raise click.BadParameter("expected START:END, such as 19:27")
    return int(match[1]), int(match[2])


def _span(*names: str, help: str, required: bool = True) -> Callable[[Any], Any]:
    return click.option(
        *names, callback=_offsets, metavar="START:END", required=required, help=help
    )


_by = click.option(
    "--by",
    required=True,
    metavar="NAME",
    envvar="BRIDGEGRAPH_ANNOTATOR",
    show_envvar=True,
    help="The annotator.",
)
_in_a_document = options(click.argument("id", metavar="ID"), _by, db_option)
_version = click.option(
    "--text-version",
    "version",
    metavar="VERSION",
    help="Refuse it if the text is no longer this one. `resolve review status` gives it.",
)
_deciding = options(_in_a_document, _version)
_anaphor = _span("--anaphor", help="The phrase, by its offsets in the output.")
_labels = options(
    click.option("--relation", metavar="NAME", help="Such as part, set or comparison."),
    click.option(
        "--preposition",
        type=click.Choice([*PREPOSITIONS, "none"]),
        metavar="WORD",
        help="Such as of, in or none.",
    ),
)
_ids = click.argument("ids", metavar="[ID]...", nargs=-1)
_only_by = click.option("--by", metavar="NAME", help="Only this annotator's decisions.")


def _opened(db: str | None) -> "Review":
    from resolver.review.api import Review

    return Review(db)


def _decide(method: str, db: str | None, **arguments: Any) -> None:
    from resolver.review.decisions import described

    with _opened(db) as review:
        decision = getattr(review, method)(**arguments)
    click.echo(f"{'Undone' if method == 'undo' else 'Stored'}: {described(decision)}", err=True)


@click.group(
    context_settings=SETTINGS,
    epilog=examples(
        "resolve review accept house --anaphor 19:27 --by anna",
        "resolve review add house --anaphor 36:48 --antecedent 10:17 --by anna",
        "resolve review export --format webanno -o gold/",
    ),
)
def review() -> None:
    """Correct the links and entities of stored documents. `resolve serve` does it by keyboard."""


@review.command()
@_anaphor
@_span("--antecedent", required=False, help="[default: that of the link]")
@_labels
@_deciding
def accept(**arguments: Any) -> None:
    """Confirm a link, perhaps with another relation or preposition."""
    _decide("accept", **arguments)


@review.command()
@_anaphor
@_span("--antecedent", required=False, help="Reject only a link to this entity.")
@_deciding
def reject(**arguments: Any) -> None:
    """Say that a phrase is no bridging anaphor."""
    _decide("reject", **arguments)


@review.command()
@_anaphor
@_span("--antecedent", help="What it is linked to.")
@_labels
@_deciding
def add(**arguments: Any) -> None:
    """Link any two spans, or re-attach an anaphor."""
    _decide("add", **arguments)


@review.command()
@_span("--anaphor", required=False, help="[default: your latest decision of any kind]")
@_span("--antecedent", required=False, help="Ignored; the anaphor says which decision is meant.")
@_in_a_document
def undo(antecedent: object, **arguments: Any) -> None:
    """Take back your latest decision on a phrase."""
    _decide("undo", **arguments)


@review.command()
@_anaphor
@_span("--antecedent", required=False, help="[default: it has no link]")
@_labels
@_deciding
def settle(**arguments: Any) -> None:
    """Have the last word on an anaphor, whatever its annotators say."""
    _decide("settle", **arguments)


@review.command()
@_span("--phrase", help="A markable.")
@_span("--to", help="Its right extent.")
@_deciding
def mend(**arguments: Any) -> None:
    """Give a phrase another span."""
    _decide("mend", **arguments)


@review.command()
@_span("--mention", "one", help="A mention of one entity.")
@_span("--with", "other", help="A mention of the other.")
@_deciding
def merge(**arguments: Any) -> None:
    """Make one entity of two."""
    _decide("merge", **arguments)


@review.command()
@_span("--mention", help="The mention that does not belong.")
@_deciding
def split(**arguments: Any) -> None:
    """Take a mention out of its entity."""
    _decide("split", **arguments)


@review.command("merge-identities")
@click.argument("one")
@click.argument("other")
@_by
@db_option
def merge_identities(**arguments: Any) -> None:
    """Make one identity of two, each named by its id or by an entity's, such as report#e2."""
    _decide("merge_identities", **arguments)


@review.command("split-identity")
@click.argument("entity")
@_by
@db_option
def split_identity(**arguments: Any) -> None:
    """Take an entity, such as report#e2, out of its identity."""
    _decide("split_identity", **arguments)


@review.command()
@_deciding
def done(**arguments: Any) -> None:
    """Say that a document has no links but the confirmed ones."""
    _decide("done", **arguments)


@review.command("list")
@_ids
@_only_by
@click.option("--history", is_flag=True, help="Also what was undone.")
@format_option("table", "jsonl", "csv")
@db_option
def list_(
    ids: tuple[str, ...], by: str | None, history: bool, output_format: str, db: str | None
) -> None:
    """List decisions, with those that cannot be placed in a changed text."""
    from kg.query.tables import table_of, write_table

    with _opened(db) as opened:
        decisions = opened.decisions(ids, by=by, history=history)

    def row(d: "Decision") -> dict[str, Any]:
        values = {name: getattr(d, name) for name in ("document", "annotator", "time", "verdict")}
        if d.settles and output_format == "table":
            values["verdict"] = f"settle, {d.verdict}"
        for end in ("anaphor", "antecedent"):
            span = getattr(d, end)
            values |= {end: d.words(end), f"{end}_at": span and "{}:{}".format(*span)}
        values["placed"] = d.placed if output_format != "table" else "" if d.placed else "UNPLACED"
        more = (
            ("relation", "preposition", "id", "undoes", "settles")
            if output_format != "table"
            else ()
        )
        return values | {name: getattr(d, name) for name in more}

    if not decisions:
        click.echo("There are no decisions.", err=True)
        return
    write_table(table_of([row(decision) for decision in decisions]), output_format, sys.stdout)


@review.command()
@_ids
@format_option("table", "jsonl", "csv")
@db_option
def status(ids: tuple[str, ...], output_format: str, db: str | None) -> None:
    """Show for each document who is done, and how many disputes are open."""
    from kg.query.tables import table_of, write_table

    with _opened(db) as opened:
        rows = opened.status(ids)
    if not rows:
        click.echo("There are no documents.", err=True)
        return
    write_table(table_of(rows), output_format, sys.stdout)


@review.command()
@_ids
@format_option("table", "json")
@db_option
def agree(ids: tuple[str, ...], output_format: str, db: str | None) -> None:
    """Show how far annotators agree, and where they differ.

    The majority counts. Without one, an anaphor is not gold until someone settles it.
    """
    from kg.query.tables import table_of, write_table

    with _opened(db) as opened:
        agreement = opened.agree(ids)
    if output_format == "json":
        click.echo(json.dumps(agreement, indent=2, ensure_ascii=False))
        return
    if not agreement["pairs"]:
        click.echo("No anaphor has been decided by two annotators.")
        return
    write_table(table_of(agreement["pairs"]), "table", sys.stdout, "Agreement")

    def position(difference: dict[str, Any], by: str) -> str:
        anaphor, antecedent = difference["anaphors"][by], difference["antecedents"][by]
        if not antecedent:
            return f"{by}: none"
        mended = "" if anaphor == difference["anaphor"] else f"{anaphor['text']} -> "
        return f"{by}: {mended}{antecedent['text']}"

    rows = [
        {
            "document": x["document"],
            "anaphor": "{text} ({start}:{end})".format(**x["anaphor"]),
            "antecedents": "\n".join(position(x, by) for by in x["antecedents"]),
            "counts": x["counts"],
            "settled": x["settled"],
        }
        for x in agreement["differences"]
    ]
    if rows:
        write_table(table_of(rows), "table", sys.stdout, "Differences")


@review.command()
@_ids
@format_option(*GOLD_FORMATS)
@click.option("-o", "--output", metavar="FILE|DIR/", help="A folder gets a file for each document.")
@_only_by
@db_option
def export(
    ids: tuple[str, ...], output_format: str, output: str | None, by: str | None, db: str | None
) -> None:
    """Write what people confirmed, as gold for `evaluate` and `train`."""
    with _opened(db) as opened:
        opened.export(output, output_format, ids=ids, by=by)


@review.command("import")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True)
@_by
@click.option("--id", metavar="ID", help="The stored document. [default: by the file's name]")
@click.option("--partial", is_flag=True, help="Leave undecided the links that the file lacks.")
@click.option("--done", is_flag=True, help="Mark the documents as done.")
@db_option
def import_(db: str | None, **arguments: Any) -> None:
    """Take back files that were corrected elsewhere, as in INCEpTION.

    Their links are confirmed, and the stored links that they lack are rejected.
    """
    with _opened(db) as opened:
        click.echo(
            f"Stored {counted(len(opened.import_files(**arguments)), 'decision')}.", err=True
        )
