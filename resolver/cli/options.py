"""Options that several of the `resolve` commands take."""

from typing import Any

import click
from click.core import ParameterSource

from kg.cli.common import LANGUAGE, PATH, assignments, db_option, names, options, rules_option
from resolver.evaluation import SETTINGS
from resolver.formats import INPUT_FORMATS
from resolver.registry import DEFAULT_CONCURRENCY, DEFAULT_SYSTEM, SIZES, SYSTEM_VARIABLE, SYSTEMS

system_option = click.option(
    "--system",
    type=click.Choice(list(SYSTEMS)),
    default=DEFAULT_SYSTEM,
    show_default=True,
    envvar=SYSTEM_VARIABLE,
    show_envvar=True,
)
size_option = click.option(
    "--size",
    type=click.Choice(SIZES),
    help="The judge's size: small is quick, and large is right more often. Alone, it implies "
    "--system hybrid. [default: base]",
)
model_option = click.option("--model", metavar="NAME|DIR", help="The spaCy pipeline that parses.")
facts_option = click.option(
    "--facts", is_flag=True, help="Add all relations between entities (alone, it implies hybrid)."
)
statements_option = click.option(
    "--statements", is_flag=True, help="Add each verb with its arguments: who did what."
)
# Each of these is an argument of `Resolver`, by the same name.
resolver_options = options(
    click.option("--lang", "language", type=LANGUAGE, help="[default: detected for each document]"),
    rules_option,
    click.option("--only", multiple=True, callback=names, metavar="RULE", help="Run only these."),
    click.option("--skip", multiple=True, callback=names, metavar="RULE", help="Leave these out."),
    click.option(
        "--param",
        "parameters",
        multiple=True,
        callback=assignments,
        metavar="[RULE.]NAME=VALUE",
        help="Set a parameter of the rules, such as window=3.",
    ),
    size_option,
    click.option("--encoder", metavar="NAME|DIR", help="The encoder of --system hybrid."),
    model_option,
    db_option,
)
weights_options = options(
    click.option(
        "--weights",
        type=PATH,
        metavar="FILE",
        help="A file that `resolve train` wrote. It chooses its system.",
    ),
    click.option(
        "--min-confidence",
        type=click.FloatRange(0, 1),
        metavar="P",
        help="Keep only links with this confidence or more.",
    ),
    click.option(
        "--relation",
        "relations",
        multiple=True,
        callback=names,
        metavar="[no-]KIND",
        help="Keep only, or drop, links of a kind: part, attribute, set, comparison, associative, "
        "or time for a time linked to another.",
    ),
)
llm_options = options(
    click.option("--llm-model", metavar="NAME", help="The language model of --system llm."),
    click.option(
        "--llm-url",
        metavar="URL",
        help="Its server; the key is OPENAI_API_KEY. [default: OpenAI's]",
    ),
    click.option(
        "--examples",
        multiple=True,
        type=PATH,
        metavar="GOLD",
        help="Annotated documents that the language model is shown, and follows.",
    ),
    click.option(
        "--llm-concurrency",
        type=click.IntRange(1),
        metavar="N",
        help=f"The most requests at one time. [default: {DEFAULT_CONCURRENCY}]",
    ),
    click.option(
        "--llm-answers", type=PATH, metavar="FILE", help="A batch's output, in place of a server."
    ),
)
llm_requests_option = click.option(
    "--llm-requests",
    type=PATH,
    metavar="FILE",
    help="Only write the requests, in OpenAI's batch format. Nothing is sent or stored.",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1), default=1, show_default=True, help="Processes that parse."
)

input_options = options(
    click.option(
        "--input-format", type=click.Choice(INPUT_FORMATS), help="[default: told by the content]"
    ),
    click.option("--ontonotes", type=PATH, metavar="DIR", help="OntoNotes, for ISNotes' words."),
)
reparse_option = click.option(
    "--reparse", is_flag=True, help="Ignore the input's tokens, trees, entities and markables."
)
setting_option = click.option(
    "--setting",
    type=click.Choice(SETTINGS),
    default="raw",
    show_default=True,
    help="What the system is given: raw text, the gold markables, or the gold anaphors too.",
)


def with_system(options: dict[str, Any]) -> dict[str, Any]:
    """A command's options, with the system that `Settings` makes of them."""
    from resolver.settings import Settings

    named, context = options["system"], click.get_current_context()
    is_typed = context.get_parameter_source("system") == ParameterSource.COMMANDLINE
    for_settings = {name: options[name] for name in Settings.model_fields if name in options}
    if not is_typed:
        del for_settings["system"]
    chosen = Settings.of(for_settings, default_system=named).system
    if is_typed:
        note_giving_way(named, chosen)
    return options | {"system": chosen}


def note_giving_way(named: str, chosen: str) -> None:
    if chosen != named:
        cause = f"--system {named} cannot use the size, facts, encoder or weights that you gave"
        click.echo(f"{cause}. They are for --system {chosen}, which runs instead.", err=True)
