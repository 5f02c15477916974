"""Options that several of the `resolve` commands take."""

import click
from click.core import ParameterSource

from kg.cli.common import LANGUAGE, PATH, assignments, db_option, names, options, rules_option
from kg.support.errors import InputError
from resolver.evaluation import SETTINGS
from resolver.formats import INPUT_FORMATS
from resolver.systems import SIZES, SYSTEM_VARIABLE, SYSTEMS

system_option = click.option(
    "--system",
    type=click.Choice(SYSTEMS),
    default="rules",
    show_default=True,
    envvar=SYSTEM_VARIABLE,
    show_envvar=True,
)
size_option = click.option(
    "--size",
    type=click.Choice(SIZES),
    help="Of the judge, which it chooses: small is quick, large is right more often. "
    "[default: base]",
)
model_option = click.option("--model", metavar="NAME|DIR", help="The spaCy pipeline that parses.")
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
    click.option("--weights", type=PATH, metavar="FILE", help="A file that `resolve train` wrote."),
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


def is_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) == ParameterSource.COMMANDLINE


def chosen_system(named: str) -> str:
    """--facts and --size belong to the judge, so they choose it unless a system is named."""
    wanting = [name for name in ("facts", "size") if is_given(name)]
    if wanting and named != "hybrid" and (is_given("system") or is_given("systems")):
        raise InputError(f"Only --system hybrid takes --{wanting[0]}.")
    return "hybrid" if wanting else named
