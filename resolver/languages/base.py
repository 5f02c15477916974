"""The contract that each language fulfils."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from resolver.syntax import Word


class Pronoun(NamedTuple):
    lemma: str
    person: int
    number: str


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def pronouns(*rows: tuple[str, int, str]) -> dict[str, Pronoun]:
    """From rows of forms, the lemma first, with their person and number."""
    return {
        form: Pronoun(forms.split()[0], person, number)
        for forms, person, number in rows
        for form in forms.split()
    }


@dataclass(frozen=True, kw_only=True)
class Language:
    code: str
    scheme: str  # of its spaCy pipelines' dependency labels
    common_words: frozenset[str]  # enough to recognise plain prose
    personal_pronouns: Mapping[str, Pronoun]
    indefinite_pronouns: frozenset[str]
    adverbial_nouns: frozenset[str]  # nouns that a tagger takes for adverbs: "went home"
    relative_tags: frozenset[str]  # of pronouns that are no markables
    percent: frozenset[str]
    # The kind of determiner that a word is, if it is one; contracted prepositions too.
    determiner: Callable[[Word], str | None]
    modifier_lemma: Callable[[Word], str]
    is_ordinal: Callable[[Word], bool]
    name: Callable[[list[Word]], str]  # the form under which mentions of a name are counted
    prepositions_in_markables: bool
    # Whether "her husband" counts as a phrase that contains another.
    possessives_embed: bool
