"""A `.cypher` file: a header of `// key: value` comments, and one query."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill
from typing import Any

ROOT = Path(__file__).parent
_LONG = ("captures", "example", "source")  # these may go on for several lines
_FIELD = re.compile(r"// ?([a-z]+):\s*(.*)")


@dataclass(frozen=True)
class CypherFile:
    header: dict[str, str]
    parameters: dict[str, Any]  # the defaults, from `// parameter: name = value` lines
    fields: list[tuple[str, str]]  # all of the header's, as a key may be repeated
    query: str


def parse(text: str) -> CypherFile:
    """Raises ValueError for a faulty header."""
    header: dict[str, str] = {}
    parameters, fields, lines = {}, [], text.strip().splitlines()
    first = 0  # the query's first line; comments after the last field belong to the query
    key = "captures"  # what a header says before its first key describes the file
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and not line.startswith("//"):
            break
        field = _FIELD.fullmatch(line)
        # An indented comment describes the condition under it.
        if lines[number - 1].startswith(" ") and not field and "extends" in header:
            break
        if field:
            fields.append((field[1], field[2]))
        first = number if field or key in _LONG else first
        if field and field[1] == "parameter":
            name, value = assignment(field[2])
            parameters[name] = value
        elif field:
            key = field[1]
            header[key] = field[2]
        elif key in _LONG:
            header[key] = f"{header.get(key, '')} {line[2:].strip()}".strip()
    return CypherFile(header, parameters, fields, "\n".join(lines[first:]).strip("\n"))


def assignment(text: str) -> tuple[str, Any]:
    """`name=value`, where the value is JSON or else plain text."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not name:
        raise ValueError(f"expected NAME=VALUE, not {text!r}")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


def with_header(header: dict[str, Any], parameters: dict[str, Any], query: str) -> str:
    """The text that `parse` reads back."""
    lines = [
        fill(
            str(value),
            98,
            initial_indent=f"// {key}: ",
            subsequent_indent="//   ",
            break_on_hyphens=False,
        )
        for key, value in header.items()
        if value not in (None, "")
    ]
    lines += [
        f"// parameter: {n} = {json.dumps(v, ensure_ascii=False)}" for n, v in parameters.items()
    ]
    return "\n".join([*lines, query, ""])
