"""The `resolve` command."""

import json
import sys
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from kg.cli import common
from kg.cli.common import (
    SETTINGS,
    examples,
    format_option,
    report,
    scheduler_option,
)
from kg.support.errors import BridgegraphError
from resolver.cli.evaluation import diff, evaluate, train
from resolver.cli.identities import unify
from resolver.cli.options import (
    facts_option,
    input_options,
    jobs_option,
    llm_options,
    llm_requests_option,
    reparse_option,
    resolver_options,
    size_option,
    statements_option,
    system_option,
    weights_options,
    with_system,
)
from resolver.cli.review import review
from resolver.formats import OUTPUT_FORMATS
from resolver.registry import DEFAULT_SYSTEM, LLM, SYSTEMS

EXAMPLES = examples(
    "resolve story.txt",
    "echo 'We rented a house. The roof leaked.' | resolve - --no-store",
    "resolve corpus/ --format jsonl -o links.jsonl --jobs 4",
    "resolve corpus/ --format webanno -o to-annotate/",
    "resolve --from-store --system hybrid",
    "resolve --as-stored story --format conllu",
    "resolve story.txt --rules my-rules/ --skip role --db bolt://localhost:7687",
)


class _RunByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # These words meant a file or a folder of that name before they were commands.
        is_command = args[1:2] and args[1] in (*review.commands, "-h", "--help")
        is_path = (
            args[:1] in (["review"], ["diff"], ["fetch"], ["unify"])
            and not is_command
            and Path(args[0]).exists()
        )
        if is_path or (args and args[0] not in (*self.commands, "-h", "--help", "--version")):
            args = ["run", *args]
        return super().parse_args(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """`resolve --help` is where people look for the options of `resolve PATH`."""
        self.commands["run"].format_options(ctx, formatter)
        self.format_commands(ctx, formatter)


@click.group(
    "resolve",
    cls=_RunByDefault,
    context_settings=SETTINGS,
    epilog=EXAMPLES,
    subcommand_metavar="PATH... | COMMAND [ARGS]...",
)
@click.version_option(package_name="bridgegraph")
def resolve() -> None:
    """Find bridging links in English and German text.

    `resolve PATH...` is short for `resolve run PATH...`.
    """


@resolve.command(epilog=EXAMPLES)
@click.argument("paths", metavar="PATH...", nargs=-1)
@format_option(*OUTPUT_FORMATS)
@click.option(
    "-o",
    "--output",
    metavar="FILE|DIR/",
    help="Write here instead of to standard output. A folder gets a file for each document.",
)
@click.option(
    "--chunk-size",
    type=click.IntRange(1),
    default=1000,
    show_default=True,
    help="The most characters in a passage of --format chunks.",
)
@system_option
@facts_option
@statements_option
@resolver_options
@weights_options
@llm_options
@llm_requests_option
@jobs_option
@input_options
@click.option(
    "--text-field",
    metavar="NAME",
    help="The column or key with the text. [default: the evident one]",
)
@click.option("--id-field", metavar="NAME", help="The column or key with the id.")
@click.option(
    "--all-text",
    is_flag=True,
    help="Also read menus, hidden text, quoted mail, running heads and sound labels.",
)
@reparse_option
@click.option(
    "--id", "id_", metavar="ID", help="The id of the one document. [default: its file's name]"
)
@click.option("--no-store", is_flag=True, help="Do not keep the documents and links in the graph.")
@click.option("--replace", is_flag=True, help="Replace documents of the same id from other files.")
@click.option("--resume", is_flag=True, help="Do not resolve again what is stored and unchanged.")
@click.option(
    "--from-store", is_flag=True, help="Resolve stored documents again: those named by id, or all."
)
@click.option(
    "--as-stored", is_flag=True, help="Only write stored documents: those named by id, or all."
)
@scheduler_option
def run(
    paths: tuple[str, ...],
    output_format: str,
    output: str | None,
    chunk_size: int,
    input_format: str | None,
    ontonotes: Path | None,
    text_field: str | None,
    id_field: str | None,
    all_text: bool,
    reparse: bool,
    id_: str | None,
    no_store: bool,
    from_store: bool,
    as_stored: bool,
    llm_requests: Path | None,
    **settings: Any,
) -> int:
    """Resolve files, folders, or standard input (-).

    A file that cannot be read is reported, the others are still resolved, and the exit status is 1.
    """
    if settings["resume"] and no_store:
        raise click.UsageError("--resume needs the store.")
    if from_store and as_stored:
        raise click.UsageError("Give either --from-store or --as-stored.")
    if llm_requests and (output or as_stored or settings["resume"]):
        raise click.UsageError("--llm-requests takes no --output, --as-stored or --resume.")
    for_files = input_format, ontonotes, reparse, id_, text_field, id_field, all_text
    if (from_store or as_stored) and any(for_files):
        raise click.UsageError(
            "--input-format, --ontonotes, --reparse, --all-text, --id and the fields are for files."
        )
    if not (paths or from_store or as_stored):
        raise click.UsageError("Missing argument 'PATH...'.")
    source = click.get_current_context().get_parameter_source("system")
    settings = with_system(settings)
    if settings["system"] == DEFAULT_SYSTEM and source == ParameterSource.DEFAULT and not as_stored:
        if output_format in ("enriched", "chunks") and settings["min_confidence"] is None:
            click.echo(
                "Few links of `rules` are sure enough to insert; try --system hybrid.", err=True
            )
        elif sys.stderr.isatty():
            click.echo("This is --system rules; --system hybrid finds more links.", err=True)
    from resolver.api import Resolver

    failures = []

    def on_error(error: BridgegraphError) -> None:
        failures.append(error)
        report(error)

    with Resolver(store=not no_store, **settings) as resolver:
        if from_store or as_stored:
            resolver.write_stored(
                paths,
                output,
                output_format,
                resolve=from_store,
                chunk_size=chunk_size,
                on_error=on_error,
                llm_requests=llm_requests,
            )
        else:
            resolver.write_files(
                paths,
                output,
                output_format,
                id=id_,
                chunk_size=chunk_size,
                input_format=input_format,
                reparse=reparse,
                ontonotes=ontonotes,
                text_field=text_field,
                id_field=id_field,
                all_text=all_text,
                on_error=on_error,
                llm_requests=llm_requests,
            )
    return 1 if failures else 0


@resolve.command(
    epilog=examples(
        "resolve explain house",
        "resolve explain story.txt 'the roof'",
        "resolve explain story.txt --at 120 --format json",
    )
)
@click.argument("document", metavar="ID|FILE")
@click.argument("phrase", required=False)
@click.option(
    "--at", type=click.IntRange(0), metavar="OFFSET", help="The phrase at this character."
)
@format_option("text", "json")
@system_option
@resolver_options
@weights_options
@llm_options
def explain(
    document: str, phrase: str | None, at: int | None, output_format: str, **settings: Any
) -> None:
    """Say why links were made, in a stored document or in a file.

    With a PHRASE, or its head, explain only that; if it has no link, say what stopped each rule.
    A stored document is explained with the settings that it was resolved with.
    """
    from resolver.api import Resolver
    from resolver.explaining.api import stored_rule_folders
    from resolver.explaining.wording import as_paragraphs

    may_name_a_rule = settings["only"] or settings["skip"] or settings["parameters"]
    if may_name_a_rule and not settings["rules"]:
        settings["rules"] = stored_rule_folders(settings["db"], document)
    with Resolver(**with_system(settings)) as resolver:
        explanations = resolver.explain(document, phrase, at=at)
    if output_format == "json":
        click.echo(json.dumps(explanations, indent=2, ensure_ascii=False))
    else:
        none = f"{document} has no links. Name a phrase to see what stopped it."
        click.echo("\n\n".join(as_paragraphs(explanations)) or none)


@resolve.command(
    epilog=examples(
        "resolve serve",
        "resolve serve --weights my-judge.safetensors",
        "BRIDGEGRAPH_TOKEN=... resolve serve --host 0.0.0.0",
    )
)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any but loopback needs a token."
)
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True)
@click.option(
    "--token", envvar="BRIDGEGRAPH_TOKEN", show_envvar=True, help="What clients must send."
)
@click.option(
    "--system",
    type=click.Choice(list(SYSTEMS)),
    default=DEFAULT_SYSTEM,
    show_default=True,
    help="The one that the page offers first, and that the API uses.",
)
@facts_option
@statements_option
@resolver_options
@weights_options
@llm_options
def serve(**settings: Any) -> None:
    """Open the explorer: a local page and a JSON API on the graph."""
    from resolver.web import app

    app.serve(**with_system(settings))


@resolve.command(epilog=examples("resolve fetch", "resolve fetch --size base --lang en"))
@system_option
@size_option
@click.option("--lang", "language", type=common.LANGUAGE, help="[default: all]")
def fetch(**settings: Any) -> None:
    """Download all that a later run needs, so that it works offline."""
    from resolver import api

    settings = with_system(settings)
    api.fetch(**settings)
    but_for = ", but for its model's server" if settings["system"] == LLM.name else ""
    click.echo(f"--system {settings['system']} can now run offline{but_for}.", err=True)


resolve.add_command(evaluate)
resolve.add_command(train)
resolve.add_command(diff)
resolve.add_command(review)
resolve.add_command(unify)


def main() -> None:
    common.main(resolve)
