"""Read the list of phrases that a cue denies: "fever, chills or pain in the chest".

It goes by the words and their order, and hardly by the tree. Parsers go astray in just those terse
lists in which most is denied.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kg.languages.base import Language
from kg.languages.noun_types import is_common_noun, noun_type
from resolver.analysis import syntax as s
from resolver.analysis.cues import Cues
from resolver.analysis.document import Extent
from resolver.analysis.syntax import Word

_PAST = ("VBD", "VVFIN")
_FINITE = (*_PAST, "VBZ", "VBP", "MD", "VAFIN", "VMFIN")
_NOUNS = ("NOUN", "PROPN", "X")
_POSSESSIVES = ("PRP$", "PPOSAT")


class Item(NamedTuple):
    first: int
    head: int  # its last noun
    stop: int  # past any adjectives and adverbs that follow the head

    @property
    def extent(self) -> Extent:
        return Extent(self.first, self.head + 1)


def is_finite(word: Word) -> bool:
    return word.tag in _FINITE or (word.pos == "AUX" and word.tag != "VBG")


class ListReader:
    """`words` are those of one stretch of text, beyond which no denial reaches."""

    def __init__(self, words: Sequence[Word], cues: Cues, language: Language) -> None:
        self.words, self.cues, self.language = words, cues, language
        self.hints = language.clause_hints

    def read(self, at: int, *, definite: bool, after_and: bool) -> Iterator[Item]:
        """Whether it may open with a `definite` phrase, and goes on `after_and`, is up to the cue.

        A phrase after a mere comma may start something new. It counts once an "or" has closed
        the list, or if the list ends without a verb of its own.
        """
        item = self._opening(at, definite)
        unsure: list[Item] = []
        while item:
            if item not in unsure:
                yield item
            if complement := self._complement(item):
                yield from unsure
                item, unsure = complement, []
                continue
            at, last_object = self._past_modifiers(item)
            separators = self._separators(at)
            following = self._item(at + len(separators)) if separators else None
            if not following or self._starts_afresh(following, separators):
                break
            if separators[-1] in self.hints.alternatives:
                if last_object and len(separators) == 1 and self._goes_with(following, last_object):
                    break
                yield from unsure
                unsure = []
            elif self._has_a_predicate(following):
                unsure = [] if self._has_a_verb(following) and not after_and else unsure
                break
            elif separators[-1] in self.hints.additions and not (after_and or unsure):
                if not self.cues.carrier.has(self.words[item.head]):
                    break
                unsure.append(following)
            else:
                unsure.append(following)
            item = following
        yield from unsure

    def _opening(self, at: int, definite: bool) -> Item | None:
        words = self.words
        while at < len(words) and (words[at].form == ":" or self._is_a_light_verb(words[at])):
            at += 1  # Denies: pain. He denies having had pain.
        item = self._item(at)
        if item and not definite and self._is_definite(item):
            return item if self._complement(item) else None  # the presence of a leak
        return item

    def _is_a_light_verb(self, word: Word) -> bool:
        return word.tag in ("VBG", "VBN") and self.cues.verb.has(word)

    def _item(self, first: int) -> Item | None:
        """The noun phrase that starts here, without what follows its head."""
        words, at, head = self.words, first, None
        while at < len(words):
            word = words[at]
            if head is None and self._joins_modifiers(first, at):
                at += 1
                continue
            if self._ends_an_item(at, head):
                break
            if self._may_be_head(at):
                head = at
            elif word.pos == "PRON" and word.tag not in _POSSESSIVES:
                break
            at += 1
        return None if head is None else Item(first, head, at)

    def _joins_modifiers(self, first: int, at: int) -> bool:
        """As in "no acute or chronic disease"."""
        return at > first and self._is_separator(at) and self.words[at - 1].pos in ("ADJ", "VERB")

    def _ends_an_item(self, at: int, head: int | None) -> bool:
        word, before = self.words[at], self.words[at - 1]
        if word.tag == "POS" or (word.is_glued and "-" in (word.form, before.form)):
            return False
        if self._is_separator(at) or word.pos in ("PUNCT", "ADP", "AUX", "SCONJ", "CCONJ", "PART"):
            return True
        if self.cues.before.length_at(self.words, at):
            return True
        if word.pos == "VERB" and not self._may_be_head(at):
            if word.function in (s.NOUN, s.ADJECTIVE):
                return False
            return head is not None or word.tag not in ("VBN", "VBG", "VBD")
        if head is None:
            return word.pos == "DET" and before.tag == "VBG" and not self.cues.verb.has(before)
        is_genitive = "Case=Gen" in word.morph or self.cues.carrier.has(before)
        opens_a_phrase = word.pos in ("DET", "ADV") or (word.pos == "ADJ" and is_genitive)
        return opens_a_phrase or bool(self.cues.end.length_at(self.words, at))

    def _may_be_head(self, at: int) -> bool:
        """The tagger takes many a noun in a list for a verb or an adjective: rubs, vomiting."""
        word = self.words[at]
        if word.pos in _NOUNS and word.form[:1].isalnum():
            return not (self.cues.verb.has(word) and not self.cues.carrier.has(word))
        is_last = at + 1 == len(self.words) or self._is_separator(at + 1)
        is_last = is_last or self.words[at + 1].pos == "AUX"
        if word.pos == "VERB" and word.tag not in (*_PAST, "VBN"):
            if word.head == word.index and word.having(s.SUBJECT) and at + 1 == len(self.words):
                return False  # Without water, plants die.
            is_last = is_last or self.words[at + 1].pos == "ADP"
            is_listed = self._is_separator(at - 1) or (
                at + 1 < len(self.words) and self._is_separator(at + 1)
            )
            return is_last and (self._is_a_noun(word) or (word.tag == "VBG" and is_listed))
        return word.pos in ("ADJ", "ADV", "INTJ") and is_last and self._is_a_noun(word)

    def _is_a_noun(self, word: Word) -> bool:
        is_known = is_common_noun(self.language.code, word.form) and not self.cues.verb.has(word)
        return is_known or word.form.endswith(self.hints.noun_endings)

    def _is_separator(self, at: int) -> bool:
        form = self.words[at].form
        return form == "," or form in self.hints.alternatives or form in self.hints.additions

    def _separators(self, at: int) -> list[str]:
        stop = at
        while stop < len(self.words) and self._is_separator(stop):
            stop += 1
        return [word.form for word in self.words[at:stop]]

    def _complement(self, item: Item) -> Item | None:
        """The "stroke" of "no history of stroke", if the head is such a noun."""
        at = item.stop
        if at == len(self.words) or not self.cues.carrier.has(self.words[item.head]):
            return None
        word = self.words[at]
        if word.form in self.hints.carrier_prepositions:
            return self._item(at + 1)
        return self._item(at) if "Case=Gen" in word.morph or word.pos == "ADJ" else None

    def _past_modifiers(self, item: Item) -> tuple[int, Item | None]:
        """Where its brackets and prepositional phrases end, and the last object among those."""
        words, at, last_object = self.words, item.stop, None
        while at < len(words) and not self.cues.end.length_at(words, at):
            if words[at].form == "(":
                at = next(
                    (i + 1 for i in range(at, len(words)) if words[i].form == ")"), len(words)
                )
            elif words[at].pos == "ADP" and (inner := self._item(at + 1)):
                at, last_object = inner.stop, inner
            else:
                break
        return at, last_object

    def _goes_with(self, following: Item, last_object: Item) -> bool:
        """In "no pain in the chest or arm" the arm is not denied."""
        kinds = {
            noun_type(self.language.code, self.words[item.head].form)
            for item in (following, last_object)
        }
        return self._is_definite(last_object) and (len(kinds) == 1 or "" in kinds)

    def _is_definite(self, item: Item) -> bool:
        word = self.words[item.first]
        kind = self.language.determiner(word)
        return kind in ("definite", "demonstrative") or word.tag in _POSSESSIVES

    def _starts_afresh(self, item: Item, separators: list[str]) -> bool:
        word = self.words[item.first]
        if self._is_definite(item) or word.tag in _PAST:
            return True
        if separators[-1] in self.hints.alternatives:
            return False
        is_counted = word.pos == "NUM" or self.language.determiner(word) == "indefinite"
        return is_counted or bool(self.cues.end.length_at(self.words, item.first))

    def _has_a_verb(self, item: Item) -> bool:
        following = self.words[item.stop : item.stop + 1]
        return any(is_finite(word) or word.tag == "VB" for word in following)

    def _has_a_predicate(self, item: Item) -> bool:
        """As in "no fever, lungs clear"."""
        return item.stop > item.head + 1 or self._has_a_verb(item)
