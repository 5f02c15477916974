"""Find the noun phrases of a tree, whole and nested, or the heads of phrases that were given."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from kg.languages.base import Language
from kg.languages.noun_types import is_common_noun
from resolver.analysis import syntax as s
from resolver.analysis.document import Extent, NamedEntity
from resolver.analysis.syntax import Word

_INSIDE = {s.DETERMINER, s.ADJECTIVE, s.NUMBER, s.NOUN, s.NAME, s.POSSESSOR, s.PP, s.CLAUSE}
_ARGUMENTS = {s.SUBJECT, s.OBJECT, s.PREDICATE, s.PP, s.CONJUNCT}
_PAIRS = {"(": ")", "[": "]", '"': '"'}
# Entities that are mentions even where they only modify a noun: Marina residents.
NAMED = {"PERSON", "ORG", "GPE", "LOC", "FAC", "EVENT", "PRODUCT", "WORK_OF_ART", "LAW"}
# The labels of spaCy's German pipelines, of DIRNDL and of GUM, as those of OntoNotes.
_ENTITY_LABELS = {"PER": "PERSON", "ORGANIZATION": "ORG", "PLACE": "LOC"}


def usual_label(label: str) -> str:
    return _ENTITY_LABELS.get(label.upper(), label.upper())


class Phrase(NamedTuple):
    first: int
    stop: int
    head: Word
    coordinated: bool = False

    @property
    def extent(self) -> Extent:
        return Extent(self.first, self.stop)


def find_phrases(
    words: list[Word], entities: list[NamedEntity | None], language: Language
) -> list[Phrase]:
    """`entities` holds, for each word, the named entity that it is part of."""
    subtrees = _subtree_extents(words)
    by_extent: dict[Extent, Phrase] = {}
    for word in words:
        if _heads_a_phrase(word, words, entities, language):
            for phrase in _phrases(word, words, subtrees, entities, language):
                by_extent.setdefault(phrase.extent, phrase)
    return list(by_extent.values())


def _heads_a_phrase(
    word: Word, words: list[Word], entities: list[NamedEntity | None], language: Language
) -> bool:
    if word.tag in language.relative_tags or not any(c.isalnum() or c == "%" for c in word.form):
        return word.form in "$€£" and word.function in _ARGUMENTS
    if word.pos != "PROPN" and _is_within_a_hyphenated_word(word, words):
        return False
    if word.function in (s.NOUN, s.NAME):
        return _is_a_modifying_name(word, words, entities, language)
    if word.form in language.adverbial_nouns and words[word.head].pos == "VERB":
        return True
    if word.function in (s.DETERMINER, s.ADJECTIVE, s.NUMBER, s.CASE, s.ADVERB, s.CONJUNCTION):
        return False
    if word.pos in s.NOMINAL or word.function == s.POSSESSOR:
        return True
    # Ellipsis: "some left", "the second was red".
    standing_alone = word.form in language.indefinite_pronouns or word.having(s.DETERMINER)
    return bool(standing_alone) and word.function in _ARGUMENTS and word.pos != "AUX"


def _is_a_modifying_name(
    word: Word, words: list[Word], entities: list[NamedEntity | None], language: Language
) -> bool:
    """In "Chairman Baker" or "der Iran" the name and the phrase are one mention."""
    above, entity = words[word.head], entities[word.index]
    if word.index >= word.head:
        return False
    if above.pos != "NOUN":  # Ohio Senator Ann Lee
        is_a_title = above.form in language.name_hints.titles or is_common_noun(
            language.code, words[word.index + 1].form
        )
        is_apart = entity and entity is not entities[word.head] and entity.stop == word.index + 1
        return bool(entity and is_apart and is_a_title and entity.label in ("GPE", "ORG"))
    if not entity:  # The recogniser misses many: Ebola survivors.
        is_a_word = word.form.isalpha() and len(word.form) > 3
        return word.pos == "PROPN" and is_a_word and not is_common_noun(language.code, word.form)
    is_day = entity.label == "DATE" and word.pos == "PROPN"  # Sunday night
    return is_day or (entity.label in NAMED and entity is not entities[word.head])


def _is_within_a_hyphenated_word(word: Word, words: list[Word]) -> bool:
    """Only hyphens and no spaces lie between it and its head: the "year" of "67-year-old"."""
    first, last = sorted((word.index, word.head))
    between = words[first + 1 : min(last + 1, first + 10)]
    is_closed = len(between) == last - first and all(each.is_glued for each in between)
    return len(between) > 1 and is_closed and all(each.form == "-" for each in between[::2])


def _subtree_extents(words: list[Word]) -> list[Extent]:
    """For each word, from the first to the last of the words that hang on it."""
    firsts = [word.index for word in words]
    stops = [word.index + 1 for word in words]
    order = [word for word in words if word.head == word.index]
    for word in order:
        order += word.children
    for word in reversed(order):
        firsts[word.head] = min(firsts[word.index], firsts[word.head])
        stops[word.head] = max(stops[word.index], stops[word.head])
    return list(map(Extent, firsts, stops))


def _phrases(
    head: Word,
    words: list[Word],
    subtrees: list[Extent],
    entities: list[NamedEntity | None],
    language: Language,
) -> Iterator[Phrase]:
    """The word's phrase and, if it is the first of several conjuncts, the coordination."""
    first, stop = head.index, head.index + 1
    conjuncts = [c for c in head.having(s.CONJUNCT) if c.pos in s.NOMINAL and c.index > head.index]
    limit = min(
        (c.index for c in head.having(s.CONJUNCT) if c.index > head.index), default=len(words)
    )
    inside = [
        child
        for child in head.children
        if child.function in _INSIDE
        or (child.function == s.ADVERB and head.pos in ("NUM", "ADJ") and child.index < head.index)
        or (child.function == s.CASE and (language.prepositions_in_markables or child.tag == "POS"))
    ]
    for child in reversed(inside):
        if child.index < head.index:
            first = min(first, subtrees[child.index].first)
    for child in inside:
        left, right = subtrees[child.index]
        # A modifier that stands apart, beyond the verb, is left out: spans are continuous.
        adjacent = all(w.pos == "PUNCT" or w.head == head.index for w in words[stop:left])
        if head.index < child.index < limit and adjacent:
            stop = max(stop, right)
    entity = entities[head.index]
    if entity and entity.label in NAMED and head.function in (s.NOUN, s.NAME):
        first = min(first, entity.first)
    yield Phrase(*_trimmed(words, first, stop, head.index), head)
    if conjuncts and (head.function != s.CONJUNCT or words[head.head].pos not in s.NOMINAL):
        stop = max(stop, *(subtrees[c.index].stop for c in conjuncts))
        yield Phrase(*_trimmed(words, first, stop, head.index), head, coordinated=True)


def _trimmed(words: list[Word], first: int, stop: int, head: int) -> Extent:
    """Without punctuation at the edges, but with the partner of a bracket or quote inside."""
    while first < head and words[first].pos in ("PUNCT", "SPACE"):
        first += 1
    while stop - 1 > head and words[stop - 1].pos in ("PUNCT", "SPACE"):
        stop -= 1
    forms = [word.form for word in words[first:stop]]
    for opening, closing in _PAIRS.items():
        balance = forms.count(opening) - (forms.count(closing) if opening != closing else 0)
        if balance % 2 and stop < len(words) and words[stop].form == closing:
            stop += 1
    return Extent(first, stop)


def with_labels(
    phrases: list[Phrase], labels: Mapping[Extent, Extent], words: list[Word]
) -> list[Phrase]:
    """`labels` has that of each turn, by the turn's opening. No other phrase reaches into that."""
    openings = list(labels)
    in_an_opening = {at for opening in openings for at in range(*opening)}
    firsts = [opening.first for opening in openings]
    by_extent = {x: given_phrase(words, x)._replace(coordinated=False) for x in labels.values()}
    for phrase in phrases:
        if phrase.head.index not in in_an_opening:
            following = bisect_right(firsts, phrase.head.index)
            first = max(phrase.first, openings[following - 1].stop if following else 0)
            stop = min([phrase.stop, *firsts[following : following + 1]])
            if (first, stop) != phrase.extent:
                first, stop = _trimmed(words, first, stop, phrase.head.index)
            by_extent.setdefault(Extent(first, stop), phrase._replace(first=first, stop=stop))
    return list(by_extent.values())


def given_phrase(words: list[Word], extent: Extent) -> Phrase:
    """A markable of the input, headed by the best of its words whose head lies outside it."""
    first, stop = extent
    inside = words[first:stop]
    tops = [w for w in inside if not first <= w.head < stop or w.head == w.index] or inside

    def rank(word: Word) -> tuple[bool, bool, bool, int]:
        modifies = word.function in (s.NOUN, s.NAME, s.NUMBER, s.POSSESSOR) and word.head >= stop
        is_word = word.pos not in ("PUNCT", "ADP", "DET")
        return word.pos in s.NOMINAL, is_word, not modifies, word.index if modifies else -word.index

    head = max(tops, key=rank)
    if head.pos not in s.NOMINAL and head.pos not in (
        "VERB",
        "AUX",
    ):  # a wrong parse, or a particle
        head = next((w for w in inside if w.pos in ("NOUN", "PROPN")), head)
    coordinated = any(c.index < stop and c.pos in s.NOMINAL for c in head.having(s.CONJUNCT))
    return Phrase(first, stop, head, coordinated)
