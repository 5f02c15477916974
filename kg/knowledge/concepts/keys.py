"""The form in which a label and a phrase are compared. Both go through `keys_of`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from kg.languages import language
from kg.languages.lemmas import folded, whole_lemma

_MARKS = re.compile(r"[\W_]+")
_TAG = re.compile(r"(?=.*\d)(?=.*[A-Z])[A-Z\d]+(?:[-_./ ][A-Z\d]+)*[a-z]?")

_SIZE = re.compile(r"(?:M|DN|PN|NPS) ?\d+(?:[xX]\d+)?")  # of a thread or a pipe


def is_tag(label: str) -> bool:
    """Such as P-101A, which names one thing in every language."""
    return bool(_TAG.fullmatch(label)) and not _SIZE.fullmatch(label)


@lru_cache(maxsize=50_000)
def _plain(word: str) -> str:
    return _MARKS.sub("", folded(word))


def keys_of(words: Sequence[str], code: str, is_inflected: bool) -> list[str]:
    """Case, hyphens, spaces, articles and inflection make no difference.

    The vocabulary errs on rare nouns, so the last word is also taken as it is and, if it
    `is_inflected`, without each ending that it may have.
    """
    hints = language(code).label_hints
    *before, last = list(map(_plain, words)) or [""]
    opening = "".join(hints.modifier_stem(word) for word in before if word not in hints.articles)
    forms = [last]
    if last.isalpha():
        forms += [last.removesuffix(ending) for ending in hints.noun_endings if is_inflected]
        forms.append(whole_lemma(code, last))
    return [opening + form for form in dict.fromkeys(forms)]
