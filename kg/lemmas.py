"""Reduce a noun to the key under which the graph knows it.

Counting a corpus and reading a document both call `lemma_key`. It depends on the word alone, not
on a tagger's opinion of it, so the two always agree.
"""

import lzma
import math
import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from kg.paths import BUNDLED

VOCABULARY = BUNDLED / "vocabulary"


def lemma_id(language: str, text: str) -> str:
    return f"{language}:{text}"


def folded(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower().replace("’", "'")


@lru_cache(maxsize=200_000)
def whole_lemma(language: str, noun: str) -> str:
    """The dictionary form in lower case: Westküsten -> westküste."""
    word = folded(noun)
    if language == "en":
        return _vocabulary("en").get(word) or english_singular(word)
    known = _german(word)
    if known and known.lemma != word:
        return known.lemma
    modifier, head = _split(word) or ("", "")
    return modifier + whole_lemma("de", head) if head else word


@lru_cache(maxsize=200_000)
def lemma_key(language: str, noun: str) -> str:
    """The dictionary form of the noun or, in a German compound, of its head: küste."""
    word = whole_lemma(language, noun)
    while language == "de" and (parts := _split(word)):
        word = whole_lemma("de", parts[1])
    return word


def adjective_stem(adjective: str) -> str:
    """A German attributive adjective without its ending: französischen -> französisch."""
    return re.sub(r"(?<=...)e[mnrs]?$", "", folded(adjective))


def english_singular(word: str) -> str:
    """The regular rules. The vocabulary lists the nouns that they get wrong."""
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is", ".s", "'s")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes")) else word[:-1]


@cache
def _vocabulary(language: str) -> dict[str, str]:
    """For each form, the rest of its row, which is taken apart only when it is needed."""
    lines = lzma.decompress((VOCABULARY / f"{language}.tsv.xz").read_bytes()).decode().splitlines()
    return dict(line.split("\t", 1) for line in lines[1:])


class _Entry(NamedTuple):
    lemma: str
    kind: str  # "noun", "name", or "stem" for other words that can open a compound
    frequency: int


def _german(form: str) -> _Entry | None:
    if (row := _vocabulary("de").get(form)) is None:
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
    whole = _german(word)
    if (whole and whole.kind == "name") or len(word) > _LONGEST_WORD:
        return None
    if hyphen and len(head) > 1:
        return modifier + hyphen, head
    splits = []
    for at in range(3, len(word) - 2):
        modifier, head = word[:at], word[at:]
        entry = _german(head)
        if not entry or entry.kind != "noun" or head in _SUFFIXES or modifier in _PREFIXES:
            continue
        # Three letters are a word by chance too often to be trusted unless it is a common one.
        if entry.frequency < (500 if len(entry.lemma) == 3 else 10) or len(entry.lemma) < 3:
            continue
        # A long modifier may be a compound that the vocabulary lacks, but a known one is better.
        frequency = _modifier_frequency(modifier)
        score = math.sqrt(entry.frequency * (frequency or len(modifier) >= 7))
        if score > (whole.frequency if whole else 0):
            splits.append(((frequency > 0, score if frequency else len(head)), (modifier, head)))
    return max(splits)[1] if splits else None


def common_compounds(heads: frozenset[str]) -> frozenset[str]:
    """The German compounds of these heads that are too frequent to be split: Innenminister."""
    return frozenset(
        word
        for word in _vocabulary("de")
        if (entry := _german(word)) and entry.kind == "noun" and entry.frequency >= 100
        if lemma_key("de", word) == word
        for at in range(4, len(word) - 4)
        if word[at:] in heads and word[:at] not in _PREFIXES and _modifier_frequency(word[:at])
    )


def _modifier_frequency(modifier: str) -> int:
    stems = [modifier.removesuffix(link) for link in _LINKS] + [modifier + "e"]
    counts = [
        entry.frequency
        for stem in stems
        if len(stem) >= 3 and (entry := _german(stem))
        if entry.frequency >= (500 if len(stem) == 3 else 0)
    ]
    return max(counts, default=0)
