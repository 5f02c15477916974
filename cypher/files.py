"""A `.cypher` file: a header of `// key: value` comments, and one query."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent
_FIELD = re.compile(r"// ?([a-z]+):\s*(.*)")


@dataclass(frozen=True)
class CypherFile:
    header: dict[str, str]
    parameters: dict[str, Any]  # the defaults, from `// parameter: name = value` lines


def parse(text: str) -> CypherFile:
    """Raises ValueError for a faulty header."""
    header: dict[str, str] = {}
    parameters = {}
    key = "captures"  # what a header says before its first key describes the file
    for line in map(str.strip, text.strip().splitlines()):
        if line and not line.startswith("//"):
            break
        field = _FIELD.fullmatch(line)
        if field and field[1] == "parameter":
            name, value = assignment(field[2])
            parameters[name] = value
        elif field:
            key = field[1]
            header[key] = field[2]
        elif key in ("captures", "example", "source"):
            header[key] = f"{header.get(key, '')} {line[2:].strip()}".strip()
    return CypherFile(header, parameters)


def assignment(text: str) -> tuple[str, Any]:
    """`name=value`, where the value is JSON or else plain text."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not name:
        raise ValueError(f"expected NAME=VALUE, not {text!r}")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
