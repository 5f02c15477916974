"""The constructions that are counted in a German corpus."""

import re

from kg.languages.base import Grammar
from kg.languages.de.lemmas import adjective_stem

_STTS = {
    **{"NN": "N", "NE": "M", "APPR": "P", "APPRART": "P", "PPOSAT": "O", "ADJA": "A", "CARD": "A"},
    **dict.fromkeys(("ART", "PDAT", "PIAT"), "D"),
}
_CONTRACTED = {"im": "in", "ins": "in", "am": "an", "ans": "an", "zum": "zu", "zur": "zu"} | {
    "vom": "von",
    "beim": "bei",
}


def _letter(word: str, tag: str) -> str:
    letter = _STTS.get(tag, ".")
    if letter in "DO" and word.endswith(("es", "er")):
        return "G" if letter == "D" else "Q"
    return letter


def _owners(words: list[str], letters: str, at: int) -> list[str]:
    """Französische Küste, Frankreichs Küste, Küste Frankreichs."""
    owners = [adjective_stem(words[at - 1])] if letters.endswith("A", 0, at) else []
    return owners + [
        words[place].lower()[:-1]
        for place in (at - 1, at + 1)
        if 0 <= place < len(words) and letters[place] == "M" and words[place].endswith("s")
    ]


_PP = r"P[DOGQ]?A*(?:N|M+)"
GRAMMAR = Grammar(
    _letter,
    re.compile(rf"(?<=[NM]){_PP}"),
    re.compile(rf"{_PP}|[DOGQ]?A*[NM]"),
    re.compile(r"[OQ]A*N"),
    re.compile(r"(?=(?P<noun>N)[GQ]A*(?P<owner>[NM]))"),
    _owners,
    _CONTRACTED,
)
