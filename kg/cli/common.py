"""What the `kg` and `resolve` commands share. Light to import, so that --help is quick."""

import gc
import logging
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import click

from cypher.files import assignment
from kg.languages import LANGUAGES
from kg.support.errors import BridgegraphError

F = TypeVar("F", bound=Callable[..., Any])
SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
PATH = click.Path(path_type=Path, readable=False)
LANGUAGE = click.Choice(LANGUAGES)


def options(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def names(_context: object, _option: object, values: Sequence[str]) -> list[str]:
    """A repeated option, whose values may also be joined by commas."""
    return [name.strip() for value in values for name in value.split(",") if name.strip()]


def assignments(_context: object, _option: object, values: Sequence[str]) -> dict[str, Any]:
    try:
        return dict(map(assignment, values))
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


db_option = click.option(
    "--db",
    metavar="PATH|URI",
    help="An embedded store's file, or a bolt:// or neo4j:// URI. [default: $KG_DB, or a file in "
    "your data folder]",
)
output_option = click.option(
    "-o", "--output", type=PATH, metavar="FILE", help="Write here instead of to standard output."
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Let the workers of this Dask cluster do the work."
)
rules_option = click.option(
    "--rules", type=PATH, multiple=True, metavar="DIR", help="Add your own rule files."
)


def format_option(*choices: str) -> Callable[[F], F]:
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(choices),
        default=choices[0],
        show_default=True,
    )


def examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, as a progress bar stands in for the stream while it shows.
        print(record.getMessage(), file=sys.stderr)


def report(error: BridgegraphError | str) -> None:
    print(f"error: {error}", file=sys.stderr)


def run(command: click.Command, arguments: Sequence[str] | None = None) -> NoReturn:
    """Run a command, with notices on standard error and one line for a failure."""
    # The matrices here are too small to gain from threads; --jobs uses the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Millions of small objects with no cycles: at its usual pace the collector only costs time.
    gc.set_threshold(100_000)
    log = logging.getLogger("bridgegraph")
    log.handlers, log.propagate = [_Notices()], False
    log.setLevel(logging.INFO)
    if reconfigure := getattr(sys.stdout, "reconfigure", None):
        reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = command.main(arguments, standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        status = error.exit_code
    except (click.Abort, KeyboardInterrupt):
        report("interrupted")
        status = 130
    except BridgegraphError as error:
        report(error)
        status = 1
    except MemoryError:
        report("out of memory")
        status = 1
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            report(f"{error.filename or 'standard output'}: {error.strerror or error}")
        # Python would try again, and complain, when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        status = 1
    sys.exit(status or 0)


def main(command: click.Command) -> NoReturn:
    try:
        run(command)
    finally:
        gc.freeze()  # or Python would go through all of spaCy's objects on its way out


def pairs(_context: object, _option: object, values: Sequence[str]) -> list[tuple[str, str]]:
    halves = [value.partition("=")[::2] for value in values]
    if not all(name and value for name, value in halves):
        raise click.BadParameter("expected a name, `=`, and a value")
    return halves
