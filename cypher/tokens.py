"""Just enough of Cypher's lexical structure to tell code from strings and comments."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
    (?P<comment>//[^\n\r]*|/\*.*?\*/)
  | (?P<string>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")
  | (?P<quoted>`[^`]*`)
  | (?P<parameter>\$\w+)
  | (?P<number>\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)
  | (?P<word>[^\W\d]\w*)
  | (?P<space>\s+)
  | (?P<symbol>.)
    """,
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    kind: str
    text: str


def tokens(query: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(query):
        yield Token(str(match.lastgroup), match.group())


def code(query: str) -> list[Token]:
    return [token for token in tokens(query) if token.kind not in ("comment", "space")]


def parameters(query: str) -> set[str]:
    return {token.text[1:] for token in tokens(query) if token.kind == "parameter"}


def with_integer(query: str, name: str, value: int) -> str:
    """The query with a parameter written out as an integer literal."""
    target = Token("parameter", f"${name}")
    return "".join(f"{value:d}" if token == target else token.text for token in tokens(query))


def staged(query: str) -> str:
    """The query with `SKIP 0` on each bare WITH that a MATCH follows, which changes no result."""
    parts: list[str] = []
    depth, previous, is_bare = 0, "", False
    for kind, text in tokens(query):
        word = text.upper() if kind == "word" and previous not in (".", "AS", ":") else ""
        if kind == "symbol":
            depth += (text in "([{") - (text in ")]}")
        elif word and depth == 0:
            if is_bare and word in ("MATCH", "OPTIONAL"):
                parts.append("SKIP 0 ")
            if word == "WITH" and previous not in ("STARTS", "ENDS"):
                is_bare = True
            elif word in ("MATCH", "OPTIONAL", "WHERE", "SKIP", "LIMIT", "UNWIND", "RETURN"):
                is_bare = False
        parts.append(text)
        if kind not in ("space", "comment"):
            previous = text.upper()
    return "".join(parts)
