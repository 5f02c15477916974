"""The constructions that are counted in an English corpus."""

import re

from kg.languages.base import Grammar

_PENN = {
    **dict.fromkeys(("NN", "NNS"), "N"),
    **dict.fromkeys(("NNP", "NNPS"), "M"),
    **dict.fromkeys(("JJ", "JJR", "JJS", "CD"), "A"),
    **{"IN": "P", "TO": "P", "DT": "D", "PRP$": "O", "WP$": "O", "POS": "G", "HYPH": "-"},
}
# Penn tags these like prepositions.
_CONJUNCTIONS = {"that", "if", "because", "while", "although", "though", "whether", "than", "so"}


def _letter(word: str, tag: str) -> str:
    return "." if tag == "IN" and word.lower() in _CONJUNCTIONS else _PENN.get(tag, ".")


def _owners(words: list[str], letters: str, at: int) -> list[str]:
    """French coast, France's coast, coast of France."""
    places = [at - 1] if letters.endswith("A", 0, at) else []
    places += [at - 2] if letters.endswith("MG", 0, at) else []
    places += [at + 2] if letters.startswith("PM", at + 1) and words[at + 1] == "of" else []
    is_head = not letters.startswith(("N", "M"), at + 1)
    return [words[place].lower() for place in places if is_head]


# A noun phrase is headed by the last noun of a run: "of the town's old concert hall".
_PP = r"P[DO]?(?:[ANM]-?|G)*[NM]"
GRAMMAR = Grammar(
    _letter,
    re.compile(rf"(?<=[NM]){_PP}"),
    re.compile(_PP),
    re.compile(r"[OG](?:[ANM]-?)*N"),
    re.compile(r"(?=(?P<owner>[NM])G(?:[ANM]-?)*(?P<noun>N))"),
    _owners,
)
