"""German dictionary forms, and the heads of compounds."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from kg.languages.lemmas import folded, vocabulary


@lru_cache(maxsize=50_000)
def whole_lemma(word: str) -> str:
    """westküsten -> westküste"""
    known = _entry(word)
    if known and known.lemma != word:
        return known.lemma
    modifier, head = _split(word) or ("", "")
    return modifier + whole_lemma(head) if head else word


def compound_head(lemma: str) -> str:
    """westküste -> küste"""
    while parts := _split(lemma):
        lemma = whole_lemma(parts[1])
    return lemma


def adjective_stem(adjective: str) -> str:
    """A German attributive adjective without its ending: französischen -> französisch."""
    return re.sub(r"(?<=...)e[mnrs]?$", "", folded(adjective))


class _Entry(NamedTuple):
    lemma: str
    kind: str  # "noun", "name", or "stem" for other words that can open a compound
    frequency: int


def _entry(form: str) -> _Entry | None:
    if (row := vocabulary("de").get(form)) is None:
        return None
    lemma, kind, frequency = row.split("\t")
    return _Entry(lemma or form, kind, int(frequency))


_LINKS = ("", "s", "es", "n", "en", "er", "e", "ens")
# What a verb particle or a suffix makes is not a kind of its last part: Vorstand, Mannschaft.
_PREFIXES = frozenset(
    "auf aus bei dar durch ein ent emp fort gegen her hin hinter los miss mit nach rück über "
    "unter ver vor weg wider zer zurück zusammen inter pro kon kom dis sub trans prä per".split()
)
_SUFFIXES = frozenset(
    "ende enden schaft heit keit tum ung ion ionen ling chen lein nis innen ist isten ismus "
    "ier ent ant "
    "sal ten ter ern gen".split()
)
_LONGEST_WORD = 80


def _split(word: str) -> tuple[str, str] | None:
    """A German compound's modifier and head, by the frequencies of its parts.

    After Koehn and Knight (2003): the split whose parts have the greatest geometric mean of
    frequencies wins, if that mean is above the frequency of the whole word.
    """
    modifier, hyphen, head = word.rpartition("-")
    whole = _entry(word)
    if (whole and whole.kind == "name") or len(word) > _LONGEST_WORD:
        return None
    if hyphen and len(head) > 1:
        return modifier + hyphen, head
    splits = []
    for at in range(3, len(word) - 2):
        modifier, head = word[:at], word[at:]
        entry = _entry(head)
        if not entry or entry.kind != "noun" or head in _SUFFIXES or modifier in _PREFIXES:
            continue
        # Three letters are a word by chance too often to be trusted unless it is a common one.
        if entry.frequency < (500 if len(entry.lemma) == 3 else 10) or len(entry.lemma) < 3:
            continue
        # A long modifier may be a compound that the vocabulary lacks, but a known one is better.
        frequency = _modifier_frequency(modifier)
        assumed_frequency = 1 if len(modifier) >= 7 else 0
        score = math.sqrt(entry.frequency * (frequency or assumed_frequency))
        if score > (whole.frequency if whole else 0):
            splits.append(((frequency > 0, score if frequency else len(head)), (modifier, head)))
    return max(splits)[1] if splits else None


def possible_heads(word: str) -> list[str]:
    """The endings that may be a compound's head. The vocabulary lacks most technical ones."""
    word = folded(word)
    starts = (
        at for at in range(3, min(len(word), _LONGEST_WORD) - 3) if word[:at] not in _PREFIXES
    )
    return [word[at:] for at in starts if word[at - 1] == "-" or _modifier_frequency(word[:at])]


def common_compounds(heads: frozenset[str]) -> frozenset[str]:
    """The German compounds of these heads that are too frequent to be split: Innenminister."""
    return frozenset(
        word
        for word in vocabulary("de")
        if (entry := _entry(word)) and entry.kind == "noun" and entry.frequency >= 100
        if compound_head(whole_lemma(word)) == word
        for at in range(4, len(word) - 4)
        if word[at:] in heads and word[:at] not in _PREFIXES and _modifier_frequency(word[:at])
    )


def _modifier_frequency(modifier: str) -> int:
    stems = [modifier.removesuffix(link) for link in _LINKS] + [modifier + "e"]
    counts = [
        entry.frequency
        for stem in stems
        if len(stem) >= 3 and (entry := _entry(stem))
        if entry.frequency >= (500 if len(stem) == 3 else 0)
    ]
    return max(counts, default=0)
