"""The commands `resolve evaluate`, `resolve train` and `resolve diff`."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import click

from kg.cli.common import (
    PATH,
    assignments,
    db_option,
    examples,
    format_option,
    names,
    output_option,
    rules_option,
)
from kg.support.wording import counted
from resolver.cli.options import (
    input_options,
    jobs_option,
    llm_options,
    llm_requests_option,
    note_giving_way,
    resolver_options,
    setting_option,
    system_option,
    weights_options,
    with_system,
)
from resolver.registry import DEFAULT_SYSTEM, LLM, SYSTEM_VARIABLE, SYSTEMS
from resolver.training import ADAPTATIONS

gold_argument = click.argument("gold", metavar="GOLD...", nargs=-1, required=True)


@click.command(
    epilog=examples(
        "resolve evaluate gumbridge/dev --rules my-rules/ --against rules --errors",
        "resolve evaluate dirndl/dev.conll --setting markables --format json",
        "resolve evaluate gumbridge/dev --predictions links.jsonl",
        "resolve evaluate gumbridge/dev --system vieira-poesio,paper,svm-rules",
    )
)
@gold_argument
@click.option(
    "--system",
    "systems",
    multiple=True,
    callback=names,
    metavar="NAME[,NAME]...",
    help=f"One or more of {', '.join(SYSTEMS)}. [default: rules]",
)
@setting_option
@click.option("--predictions", type=PATH, metavar="FILE", help="Score these JSON Lines instead.")
@click.option(
    "--against",
    metavar="SYSTEM|FILE",
    help="Test the difference to another system, as it is bundled, or to its predictions.",
)
@click.option("--errors", is_flag=True, help="List wrong and missed links, with their causes.")
@format_option("table", "json", "csv", "latex")
@output_option
@resolver_options
@weights_options
@llm_options
@llm_requests_option
@jobs_option
@input_options
def evaluate(
    gold: tuple[str, ...],
    systems: list[str],
    output_format: str,
    output: Path | None,
    llm_requests: Path | None,
    **options: Any,
) -> None:
    """Score a system against annotated files.

    Parses are cached, so a second run is quick. Nothing is stored in the graph.
    """
    from kg.support.files import writing
    from resolver.evaluation import api, report
    from resolver.settings import Settings

    if options["predictions"] and systems:
        raise click.UsageError("Give either --system or --predictions.")
    if unknown := [name for name in systems if name not in SYSTEMS]:
        raise click.UsageError(f"No system is named {unknown[0]!r}.")
    api.check_output(output, gold, options)
    shared = {name: options.pop(name) for name in Settings.model_fields if name in options}
    if systems:
        each = Settings.for_each(systems, shared)
        note_giving_way(systems[0], each[0].system)
    else:
        each = [Settings.of(shared, os.environ.get(SYSTEM_VARIABLE) or DEFAULT_SYSTEM)]
    if llm_requests:
        reading = {name: options[name] for name in ("db", "setting", "input_format", "ontonotes")}
        asking = next((settings for settings in each if settings.entry == LLM), each[0])
        api.write_requests(gold, llm_requests, **dict(asking), **reading)
        return
    results = [api.evaluate(gold, **dict(settings), **options) for settings in each]
    with writing(output) as stream:
        if output_format == "json":
            content = results if len(results) > 1 else results[0]
            stream.write(json.dumps(content, indent=2, ensure_ascii=False) + "\n")
        elif output_format == "csv":
            report.write_csv(results, stream)
        elif output_format == "latex":
            report.write_latex(results, stream)
        elif len(results) > 1 and not options["errors"]:
            report.print_comparison(results, stream)
        else:
            for result in results:
                report.print_result(result, stream)


@click.command(
    epilog=examples(
        "resolve train corpus/ --rules my-rules/ -o precision.json",
        "resolve train corpus/ --system svm-rules-atoms --folds 10 -o svm.json",
        "resolve train corpus/ --system hybrid -o judge.safetensors",
        "resolve train reviewed/ --adapt continue -o judge.safetensors",
    )
)
@gold_argument
@click.option(
    "-o", "--output", type=PATH, required=True, metavar="FILE", help="The weights to write."
)
@system_option
@setting_option
@click.option(
    "--folds",
    type=click.IntRange(2),
    help="Parts for cross-validation by document. [default: 10 for the SVMs, 5 for hybrid]",
)
@click.option(
    "--dev",
    multiple=True,
    metavar="GOLD",
    help="For hybrid: set confidence and threshold on this corpus, not by cross-validation.",
)
@click.option(
    "--adapt",
    type=click.Choice(ADAPTATIONS),
    help="Start from the bundled judge: train it on, or only set its confidence and threshold.",
)
@click.option("--weights", type=PATH, metavar="FILE", help="The judge that --adapt starts from.")
@format_option("table", "json")
@resolver_options
@jobs_option
@input_options
def train(gold: tuple[str, ...], output: Path, output_format: str, **options: Any) -> None:
    """Measure the rules' precision, or fit a learned system, on annotated files.

    Use the result with --weights.
    """
    from kg.support.files import writing
    from resolver.evaluation import report
    from resolver.training import api as training

    options = with_system(options)
    result = training.train(gold, output, **options)
    with writing(None) as stream:
        if output_format == "json":
            stream.write(json.dumps(result, indent=2, ensure_ascii=False) + "\n")
        else:
            (report.print_precision if "languages" in result else report.print_result)(
                result, stream
            )
    click.echo(
        f"Use them with: --system {result.get('system', options['system'])} --weights {output}",
        err=True,
    )


@click.command(
    epilog=examples(
        "resolve diff --rules my-rules/",
        "resolve diff --rules my-rules/ --against older-rules/ --gold corpus/",
        "resolve diff --param window=4 house letter-2",
    )
)
@click.argument("ids", metavar="[ID]...", nargs=-1)
@rules_option
@click.option(
    "--against", multiple=True, type=PATH, metavar="DIR", help="[default: the bundled rules]"
)
@click.option("--gold", multiple=True, metavar="GOLD", help="Mark links by these annotated files.")
@click.option("--system", type=click.Choice(["rules", "paper"]), default="rules", show_default=True)
@click.option(
    "--param", "parameters", multiple=True, callback=assignments, metavar="[RULE.]NAME=VALUE"
)
@format_option("table", "json")
@db_option
def diff(output_format: str, **options: Any) -> None:
    """List the links that your rules gain and lose in the stored documents.

    Nothing is parsed or changed. Gold, or else reviewers' decisions, mark a link right or wrong.
    """
    from kg.query.tables import table_of, write_table
    from resolver.evaluation.rules import diff_rules

    changes = diff_rules(**options)
    if output_format == "json":
        click.echo(json.dumps(changes, indent=2, ensure_ascii=False))
        return
    verdicts, totals = {True: "right", False: "wrong", None: ""}, []
    for side in ("gained", "lost"):
        marks = [verdicts[link["right"]] for link in changes[side]]
        rows = [
            {name: link[name] for name in ("document", "anaphor", "antecedent", "rule")}
            | ({"is": mark} if any(marks) else {})
            | {"sentence": link["sentence"]}
            for link, mark in zip(changes[side], marks, strict=True)
        ]
        if rows:
            write_table(table_of(rows), "table", sys.stdout, side.capitalize())
        split = f" ({marks.count('right')} right, {marks.count('wrong')} wrong)"
        totals.append(f"{len(rows)} {side}{split if any(marks) else ''}")
    documents = counted(changes["documents"], "document")
    click.echo(f"{', '.join(totals)}, {changes['kept']} kept, in {documents}.")
