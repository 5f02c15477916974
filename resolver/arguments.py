"""Check the arguments of a call, as the command line checks what a person types."""

import os
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from typing import Any

from kg.support.errors import InputError

Test = Callable[[Any], bool]


class WrongType(InputError, TypeError, ValueError):  # noqa: N818
    """It is also what a program caught before such arguments had a message."""


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_count(value: object) -> bool:
    return isinstance(value, Integral) and int(value) > 0


def _one_or_several(is_one: Test) -> Test:
    def test(value: Any) -> bool:
        if is_one(value):
            return True
        # An iterator is not looked into, as that would use it up.
        return isinstance(value, Iterable) and (iter(value) is value or all(map(is_one, value)))

    return test


def _optional(test: Test) -> Test:
    return lambda value: value is None or test(value)


_EXPECTED: dict[str, tuple[str, Test]] = {
    "format": ("a string", _is_text),
    "text_field": ("a string", _optional(_is_text)),
    "id_field": ("a string", _optional(_is_text)),
    "db": ("a path", _optional(_is_path)),
    "output": ("a path", _optional(_is_path)),
    "llm_requests": ("a path", _is_path),
    "paths": ("a path or a list of paths", _one_or_several(_is_path)),
    "ids": ("a name or a list of names", _one_or_several(_is_text)),
    "chunk_size": ("a whole number from 1", _is_count),
}
_ADVICE: dict[type, str] = {
    bytes: " Decode it first.",
    tuple: ' Give an id and a text as {"id": ..., "text": ...}.',
    list: " For several texts, use resolve_texts.",
    os.PathLike: " For a file, use resolve_files.",
}


def check_arguments(**arguments: Any) -> None:
    for name, value in arguments.items():
        expected, test = _EXPECTED[name]
        if not test(value):
            raise WrongType(f"{name} must be {expected}, not {repr(value)[:60]}.")


def checked_text(text: Any) -> str | Mapping[str, Any]:
    """One item of `resolve_texts`."""
    if isinstance(text, str | Mapping):
        return text
    advice = next((advice for kind, advice in _ADVICE.items() if isinstance(text, kind)), "")
    raise WrongType(f"A text must be a string or a dict, not {type(text).__name__}.{advice}")
