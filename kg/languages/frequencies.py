"""How common a word is, in any of its forms. The counts are pyspellchecker's, from subtitles."""

from functools import cache
from typing import Any

from kg.languages.lemmas import folded


@cache
def _counts(code: str) -> Any:
    from spellchecker import SpellChecker

    return SpellChecker(code if code in SpellChecker.languages() else None).word_frequency


def frequency(word: str, code: str) -> float:
    """Its share of all words, which is 0 if it is unknown."""
    counts = _counts(code)
    return float(counts.dictionary.get(folded(word), 0) / max(counts.total_words, 1))
