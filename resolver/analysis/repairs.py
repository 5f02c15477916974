"""Mend what parsers that were trained on news get wrong in instructions, headlines and names."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from kg.languages import language
from kg.languages.noun_types import is_common_noun, noun_type
from resolver.analysis.document import Document, NamedEntity, entity_of_each_word
from resolver.analysis.identifiers import NUMBER_SIGNS, is_numeric_date, is_tag

if TYPE_CHECKING:
    from spacy.language import Language

_MODEL = re.compile(r"\d{1,3}[a-z]")  # Pixel 8a
_DAY = re.compile(r"(?:[12]?\d|0\d|3[01])(?:st|nd|rd|th|\.)?")
_YEAR = re.compile(r"1\d{3}|20\d\d")
# Over a line with one letter for each word: Day, Month, Year, and o for "of".
_DATE = re.compile(r"Do?M(?:,?Y)?|MD(?:,?Y)?|M,?Y|M")
_PEOPLE = ("PERSON", "PER")
_NOUNS = ("NOUN", "PROPN")


def repaired(document: Document, nlp: "Language") -> Document:
    """For a tree that `nlp` made. That of a corpus is left as it is."""
    tree = _Tree(document)
    sentences = [range(a, b) for a, b in pairwise((*document.sentences, len(tree.tokens)))]
    if tree.language.find_verbs:
        tree.language.find_verbs(tree.tokens, sentences, nlp)
    for sentence in sentences:
        tree.sentence = sentence
        for repair in (
            _hyphenated_nouns,
            _dates,
            _tags,
            _labelled_nouns,
            _numbered_names,
            _surnames,
            _acronyms,
        ):
            repair(tree)
    entities = sorted(set(filter(None, tree.entities)))
    return replace(document, tokens=tuple(tree.tokens), entities=tuple(entities))


class _Tree:
    """A document's tokens and named entities, while one sentence after another is mended."""

    def __init__(self, document: Document) -> None:
        self.language, self.tokens = language(document.language), list(document.tokens or ())
        self.sentence = range(0)
        self.entities = entity_of_each_word(document.entities or (), len(self.tokens))
        people = (e for e in document.entities or () if e.label in _PEOPLE and e.stop - e.first > 1)
        self.surnames = {self.tokens[person.stop - 1].form for person in people}
        forms = [token.form for token in self.tokens]
        in_threes = zip(forms, forms[1:], forms[2:], strict=False)
        self.acronyms = {x for a, x, b in in_threes if a + b == "()" and x.isupper() and len(x) > 1}

    def pos(self, at: int) -> str:
        return self.tokens[at].pos if at in self.sentence else ""

    def head(self, at: int) -> int:
        head = self.tokens[at].head
        return at if head is None else head

    def label(self, at: int) -> str:
        entity = self.entities[at]
        return entity.label if entity else ""

    def is_plural_noun(self, at: int) -> bool:
        return self.pos(at) == "NOUN" and "Number=Plur" in self.tokens[at].morph

    def change(self, at: int, **values: Any) -> None:
        self.tokens[at] = self.tokens[at]._replace(**values)

    def name(self, words: range, label: str) -> None:
        """Make these words a named entity, in place of any that overlap them."""
        self.unname(words)
        entity = NamedEntity(words.start, words.stop, label)
        self.entities[words.start : words.stop] = [entity] * len(words)

    def unname(self, words: range) -> None:
        for other in set(filter(None, self.entities[words.start : words.stop])):
            self.entities[other.first : other.stop] = [None] * (other.stop - other.first)

    def is_within_a_name(self, words: range) -> bool:
        entity = self.entities[words.start]
        return bool(
            entity and words.stop <= entity.stop and entity.stop - entity.first > len(words)
        )

    def join(self, words: range, head: int, label: str) -> None:
        """Let `head` govern the other words, in the place of the one that stood highest."""
        highest = min(words, key=lambda at: (self._depth(at), at != head))
        top, morph = self.tokens[highest], self.tokens[head].morph
        for at in self.sentence:
            if at in words:
                is_mark = not any(character.isalnum() for character in self.tokens[at].form)
                self.change(at, head=head, dep="punct" if is_mark else label)
            elif self.head(at) in words:
                self.change(at, head=head)
        above = head if top.head == highest else top.head
        self.change(head, head=above, dep=top.dep, morph=morph or top.morph)

    def _depth(self, at: int) -> int:
        steps = 0
        while self.head(at) != at and steps < len(self.sentence):
            at, steps = self.head(at), steps + 1
        return steps


def _hyphenated_nouns(tree: _Tree) -> None:
    """The parts of "X-ray" are taken for phrases of their own."""
    for words in _hyphenated(tree):
        loose = [at for at in words if tree.head(at) not in words or tree.head(at) == at]
        if len(loose) > 1 and tree.pos(words[-1]) == "NOUN":
            tree.join(words, words[-1], tree.language.name_part[1])
            for at in words[1::2]:
                tree.change(at, pos="PUNCT", morph="")


def _hyphenated(tree: _Tree) -> Iterator[range]:
    tokens, first = tree.tokens, tree.sentence.start
    while first < tree.sentence.stop:
        last = first
        while last + 2 < tree.sentence.stop and tokens[last + 1].form == "-":
            before, hyphen, after = tokens[last : last + 3]
            is_closed = before.end == hyphen.start and hyphen.end == after.start
            if not (is_closed and before.form.isalnum() and after.form.isalnum()):
                break
            last += 2
        if last > first:
            yield range(first, last + 1)
        first = last + 1


def _dates(tree: _Tree) -> None:
    """A date is one phrase, whose head is its month."""
    hints, tokens = tree.language.name_hints, tree.tokens

    def letter(word: str) -> str:
        if word[:1].isupper() and word.lower().rstrip(".") in hints.months:
            return "M"
        if word[:1].isdigit():
            return "D" if _DAY.fullmatch(word) else "Y" if _YEAR.fullmatch(word) else "-"
        return word if word == "," else "o" if word in tree.language.of_words else "-"

    line = "".join(letter(tokens[at].form) for at in tree.sentence)
    for match in _DATE.finditer(line):
        words = tree.sentence[match.start() : match.end()]
        month = words[match[0].index("M")]
        counts_something = match[0][-1] != "M" and tree.is_plural_noun(words.stop)  # May 5 people
        # Alone, May or August may be a person. Only a tagger's common noun is surely the month.
        if (len(words) == 1 and tree.pos(month) != "NOUN") or (counts_something and len(words) < 4):
            continue
        if tree.is_within_a_name(words) and tree.label(month) in ("ORG", "EVENT", "FAC", "LAW"):
            continue
        tree.join(words, month, hints.number_part[1])
        tree.change(month, pos="PROPN")
        for at in words:
            if tokens[at].form.isdigit():
                tree.change(at, pos="NUM", tag=hints.number_part[0])
        tree.name(words, "DATE")
    for at in tree.sentence:
        if tokens[at].form[:1].isdigit() and is_numeric_date(tokens[at].form):
            tree.change(at, pos="NUM", tag=hints.number_part[0])
            tree.name(range(at, at + 1), "DATE")
        elif tokens[at].form.lower() in hints.weekdays and not tree.label(at):
            tree.name(range(at, at + 1), "DATE")


def _tags(tree: _Tree) -> None:
    """A tag is a name: alone, after its noun, or within a longer one such as ThinkPad X1 Carbon."""
    tag, label = tree.language.name_part
    done = tree.sentence.start
    for at in tree.sentence:
        form = tree.tokens[at].form
        follows_name = tree.pos(at - 1) == "PROPN" and tree.tokens[at - 1].form[0].isalpha()
        if at < done or not (is_tag(form) or (follows_name and _MODEL.fullmatch(form))):
            continue
        words = range(at, at + 1)
        if _follows_its_noun(tree, at):
            tree.join(range(at - 1, at + 1), at - 1, label)
            tree.change(at - 1, pos="NOUN", tag=tree.language.name_hints.noun_tag)
            tree.name(words, "PRODUCT")
        elif follows_name and not is_tag(tree.tokens[at - 1].form):
            while tree.pos(words.start - 1) == "PROPN":
                words = range(words.start - 1, words.stop)
            while tree.pos(words.stop) == "PROPN":
                words = range(words.start, words.stop + 1)
            tree.join(words, words[-1], label)
        for part in words:
            tree.change(part, pos="PROPN", tag=tag)
        if not tree.is_within_a_name(words):
            tree.name(words, "PRODUCT")
        done = words.stop


def _follows_its_noun(tree: _Tree, at: int) -> bool:
    """As in "the valve XV-2041", but not in "the valve XV-2041 handle"."""
    if not _may_be_a_noun(tree, at - 1) or (tree.pos(at + 1) in _NOUNS and tree.head(at) > at):
        return False
    if tree.head(at) != at - 1 and tree.head(at - 1) not in (at, tree.head(at)):
        return False
    if tree.pos(at - 1) != "PROPN":
        return True
    # A capital makes the tagger take "Pump" for a name.
    before = tree.tokens[at - 1].form
    stands_out = at - 1 == tree.sentence.start or "-" in tree.tokens[at].form
    return stands_out and noun_type(tree.language.code, before) == "object"


def _may_be_a_noun(tree: _Tree, at: int) -> bool:
    """Before a name, a tagger may take a noun with a capital for an adjective."""
    form = tree.tokens[at].form
    is_mistaken = tree.pos(at) == "ADJ" and form.istitle() and at > tree.sentence.start
    return tree.pos(at) in _NOUNS or (
        is_mistaken and noun_type(tree.language.code, form) == "object"
    )


def _labelled_nouns(tree: _Tree) -> None:
    """The letter or number in "Pump B" and "tank no. 2" tells that noun from others."""
    hints = tree.language.name_hints
    for at in tree.sentence:
        is_sign, is_letter = _is_a_number_sign(tree, at), _is_a_lone_letter(tree, at)
        if not (is_sign or is_letter):
            continue
        last = at + 1 if is_sign else at
        if _can_take_a_label(tree, at - 1, last + 1):
            tree.join(range(at - 1, last + 1), at - 1, hints.number_part[1])
            tree.change(at - 1, pos="NOUN", tag=hints.noun_tag)
            tree.unname(range(at - 1, last + 1))
        elif is_sign:
            tree.join(range(at, last + 1), last, hints.number_part[1])
            tree.unname(range(at, last + 1))
        else:
            continue
        tree.change(at, pos="SYM", tag=hints.number_part[0])
        tree.change(last, pos="NUM", tag=hints.number_part[0])


def _is_a_number_sign(tree: _Tree, at: int) -> bool:
    if tree.tokens[at].form.lower() not in NUMBER_SIGNS or not tree.pos(at + 1):
        return False
    return tree.tokens[at + 1].form[0].isdigit()


def _is_a_lone_letter(tree: _Tree, at: int) -> bool:
    """A capital that is no article, no initial, and not the start of "X-ray"."""
    form = tree.tokens[at].form
    if len(form) != 1 or not form.isupper() or form == "I":
        return False
    has_hyphen = at + 1 < len(tree.tokens) and tree.tokens[at + 1].form.startswith("-")
    return tree.pos(at + 1) not in (*_NOUNS, "ADJ", "NUM") and not has_hyphen


def _can_take_a_label(tree: _Tree, at: int, after_label: int) -> bool:
    """A noun, also one that was taken for a name, or for an order although a verb follows."""
    is_no_order = tree.pos(at) == "VERB" and tree.pos(after_label) in ("VERB", "AUX")
    if is_no_order or tree.pos(at) == "PROPN":
        return is_common_noun(tree.language.code, tree.tokens[at].form)
    return tree.pos(at) == "NOUN"


def _numbered_names(tree: _Tree) -> None:
    """The number in "Apollo 16" belongs to the name, unless it counts what follows."""
    for at in tree.sentence[1:]:
        number, name = tree.tokens[at].form, tree.tokens[at - 1].form
        if not (number.isdigit() and len(number) < 4 and tree.pos(at - 1) == "PROPN"):
            continue
        entity = tree.entities[at - 1]
        if entity and entity.label == "PERSON" and tree.is_plural_noun(at + 1):  # gave Tom 5 apples
            if tree.head(at) == at - 1 and _is_free(tree, at):
                tree.change(at, head=at + 1)
                tree.name(range(entity.first, at), entity.label)
            continue
        is_an_amount = tree.label(at) in ("DATE", "TIME", "MONEY", "PERCENT", "QUANTITY")
        counts = tree.is_plural_noun(tree.head(at)) or tree.pos(at + 1) in ("NUM", "SYM")
        stands_alone = tree.pos(tree.head(at)) in ("VERB", "AUX", "ADP") or tree.head(at) == at
        is_known = entity is not None and entity is tree.entities[at]
        if is_an_amount or stands_alone or not name.isalpha() or (counts and not is_known):
            continue
        if tree.head(at - 1) == at:
            tree.join(range(at - 1, at + 1), at - 1, tree.language.name_hints.number_part[1])
        elif not tree.is_within_a_name(range(at - 1, at + 1)) and _is_free(tree, at):
            tree.change(at, head=at - 1, dep=tree.language.name_hints.number_part[1])
        if entity and not is_known and tree.head(at) == at - 1:
            tree.name(range(entity.first, at + 1), entity.label)


def _surnames(tree: _Tree) -> None:
    """A surname that is also a noun is taken for that, even after "Alan Frost": Frost left."""
    for at in tree.sentence:
        form = tree.tokens[at].form
        if (
            form in tree.surnames
            and form.istitle()
            and tree.pos(at) == "NOUN"
            and not tree.label(at)
        ):
            is_subject = tree.pos(tree.head(at)) in ("VERB", "AUX") and tree.head(at) > at
            if is_subject and _is_free(tree, at):
                tree.change(at, pos="PROPN", tag=tree.language.name_part[0])
                tree.name(range(at, at + 1), "PERSON")


def _acronyms(tree: _Tree) -> None:
    """One that the text has introduced is a name, even if it spells a word: the WHO."""
    for at in tree.sentence:
        if tree.tokens[at].form in tree.acronyms and tree.pos(at) in ("PRON", "NOUN"):
            tree.change(at, pos="PROPN", tag=tree.language.name_part[0])


def _is_free(tree: _Tree, at: int) -> bool:
    """Nothing hangs on this word."""
    return all(tree.head(other) != at for other in tree.sentence)
