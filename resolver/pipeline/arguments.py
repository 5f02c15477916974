"""Check what a program passes, as the command line checks what a person types."""

import os
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from kg.support.errors import InputError


class WrongType(InputError, TypeError, ValueError):  # noqa: N818
    """It is also what a program caught before such arguments had a message."""


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _several(is_one: Callable[[Any], bool]) -> Callable[[Any], bool]:
    # An iterator is not looked into, as that would use it up.
    return lambda x: (
        is_one(x) or (isinstance(x, Iterable) and (iter(x) is x or all(map(is_one, x))))
    )


def _optional(test: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: value is None or test(value)


def _is_text(value: object) -> bool:
    return isinstance(value, str)


_KINDS: list[tuple[str, str, Callable[[Any], bool]]] = [
    ("system format", "a string", _is_text),
    ("language size scheduler input_format text_field id_field", "a string", _optional(_is_text)),
    ("db model weights encoder output", "a path", _optional(_is_path)),
    ("rules paths", "a path or a list of paths", _several(_is_path)),
    ("only skip relations ids", "a name or a list of names", _several(_is_text)),
    ("parameters", "a dict", _optional(lambda x: isinstance(x, Mapping))),
    ("store replace resume facts", "True or False", lambda x: x in (True, False, None)),
    ("jobs chunk_size", "a whole number from 1", lambda x: isinstance(x, Integral) and int(x) > 0),
    (
        "min_confidence",
        "a number from 0 to 1",
        _optional(lambda x: isinstance(x, Real) and 0 <= float(x) <= 1),
    ),
]
_EXPECTED = {name: (words, test) for names, words, test in _KINDS for name in names.split()}


def check_arguments(**arguments: Any) -> None:
    for name, value in arguments.items():
        words, test = _EXPECTED[name]
        if not test(value):
            raise WrongType(f"{name} must be {words}, not {repr(value)[:60]}.")


def checked_text(text: Any) -> str | Mapping[str, Any]:
    """One item of `resolve_texts`."""
    if isinstance(text, str | Mapping):
        return text
    by_type: dict[type, str] = {
        bytes: " Decode it first.",
        tuple: ' Give an id and a text as {"id": ..., "text": ...}.',
        list: " For several texts, use resolve_texts.",
    }
    advice = by_type.get(
        type(text), " For a file, use resolve_files." * isinstance(text, os.PathLike)
    )
    raise WrongType(f"A text must be a string or a dict, not {type(text).__name__}.{advice}")
