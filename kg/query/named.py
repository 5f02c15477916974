"""The named queries, and telling what the user gave as a query."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cypher import files, includes, tokens
from kg.support.errors import InputError
from kg.support.files import read_text

FOLDER = files.ROOT / "queries"


@dataclass(frozen=True)
class Query:
    text: str
    captures: str
    defaults: dict[str, Any]

    def bind(self, given: Mapping[str, Any] | None) -> dict[str, Any]:
        if unused := sorted(set(given or {}) - tokens.parameters(self.text)):
            raise InputError(f"The query has no parameter ${unused[0]}.")
        # On a command line, `word=2024` is a number unless the default says that it is text.
        return self.defaults | {
            name: str(value) if isinstance(self.defaults.get(name), str) else value
            for name, value in (given or {}).items()
        }


def from_text(text: str, name: str = "The query") -> Query:
    try:
        parsed = files.parse(text)
    except ValueError as error:
        raise InputError(f"{name}: {error}") from error
    return Query(text, parsed.header.get("captures", ""), parsed.parameters)


def from_file(path: Path) -> Query:
    return from_text(read_text(path), str(path))


def with_shared_parts(text: str) -> str:
    """Plain Cypher, with each `@name` of queries.conditions spelt out."""
    shared = includes.definitions(read_text(FOLDER / "queries.conditions"))
    return includes.expand(text, shared, language="")


def named_queries() -> dict[str, Query]:
    return {
        path.stem: from_text(with_shared_parts(read_text(path)), str(path))
        for path in sorted(FOLDER.glob("*.cypher"))
    }


def find_query(text: str) -> Query:
    """A named query, or Cypher itself."""
    if not re.fullmatch(r"[\w-]+", text.strip()):
        return from_text(text)
    known = named_queries()
    if text.strip() not in known:
        raise InputError(f"No query is named {text!r}. There are: {', '.join(known)}.")
    return known[text.strip()]
