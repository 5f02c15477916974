"""A document as a system sees it, before and after analysis."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

MAX_CHARACTERS = 5_000_000
MAX_WORDS = 1_000_000
MAX_SENTENCE_WORDS = 5_000
MAX_TEXT = 1_000  # of a markable as stored; nested spans would otherwise grow quadratically
LONG_SENTENCE = f"a sentence has over {MAX_SENTENCE_WORDS:,} words"


class Extent(NamedTuple):
    """A span of words: the index of the first, and one past that of the last."""

    first: int
    stop: int


class Offsets(NamedTuple):
    """A span of characters in a text, counted in code points. `end` is one past the last."""

    start: int
    end: int


class Token(NamedTuple):
    """A word of the input. Offsets count code points; the rest is '' or None where not given."""

    start: int
    end: int
    form: str
    lemma: str = ""
    pos: str = ""  # universal part of speech
    tag: str = ""  # Penn or STTS
    morph: str = ""  # universal features: Number=Sing|Case=Nom
    head: int | None = None  # index in the document; a root is its own head
    dep: str = ""

    @property
    def offsets(self) -> Offsets:
        return Offsets(self.start, self.end)


class NamedEntity(NamedTuple):
    first: int
    stop: int
    label: str


@dataclass(frozen=True)
class Document:
    """Text, with the annotation that a system may use: never bridging or coreference."""

    id: str
    text: str
    language: str | None = None
    source: str = ""
    tokens: tuple[Token, ...] | None = None
    sentences: tuple[int, ...] = ()  # the first token of each
    scheme: str | None = None  # of the dependency labels: "clear", "tiger" or "ud"
    markables: tuple[Extent, ...] | None = None
    entities: tuple[NamedEntity, ...] | None = None  # named entities
    types: dict[Extent, str] = field(default_factory=dict)  # entity types of given markables
    anaphors: tuple[Extent, ...] | None = None  # only where antecedent selection alone is scored
    metadata: dict[str, Any] = field(default_factory=dict)
    parsed_by: str = ""  # the pipeline, for a document that comes parsed from the store

    def without_annotation(self) -> "Document":
        return Document(self.id, self.text, self.language, self.source, metadata=self.metadata)

    def offsets_of(self, extent: Extent) -> Offsets:
        """Where these words are in the text."""
        tokens = self.tokens or ()
        return Offsets(tokens[extent.first].start, tokens[extent.stop - 1].end)


def text_id(text: str) -> str:
    """The id of a text that was given without one."""
    return f"text-{hashlib.sha256(ascii(text).encode()).hexdigest()[:12]}"


@dataclass(slots=True)  # not frozen, which would make the many of them slow to create
class Markable:
    """A noun phrase and its plain linguistic facts. docs/graph.md explains each."""

    position: int
    sentence: int
    text: str
    head: str
    start_char: int
    end_char: int
    head_start: int
    head_end: int
    first_word: int
    last_word: int
    lemma: str
    term: str
    form: str
    determiner: str
    number: str
    person: int
    role: str
    entity: str
    preposition: str
    governor: str
    verb: str
    clause: int
    coordinated: bool
    comparative: bool
    superlative: bool
    ordinal: bool
    has_adjective: bool
    has_noun: bool
    has_name: bool
    has_number: bool
    has_possessor: bool
    has_pp: bool
    has_clause: bool
    has_apposition: bool
    modifiers: list[str]
    arguments: list[str]
    gender: str = ""
    name: str = ""
    name_id: str = ""
    initials: str = ""
    expletive: bool = False
    added: bool = False  # by a reviewer
    attributes: list[str] = field(default_factory=list)
    compounds: list[str] = field(default_factory=list)
    numbers: list[str] = field(default_factory=list)
    name_words: list[str] = field(default_factory=list)
    name_head: str = ""
    titled: bool = False
    negated: bool = False
    # These compare the markable with the others of its document.
    conjunct: bool = False
    parent: int = -1
    embeds: bool = False
    repeated: bool = False
    mentions: int = 1
    salience_rank: int = 1
    next_mention: int = -1
    describes: int = -1
    stands_for: int = -1
    speaker: int = -1
    turn: int = -1

    @property
    def extent(self) -> Extent:
        return Extent(self.first_word, self.last_word + 1)

    @property
    def offsets(self) -> Offsets:
        return Offsets(self.start_char, self.end_char)

    @property
    def head_offsets(self) -> Offsets:
        return Offsets(self.head_start, self.head_end)


@dataclass(frozen=True)
class Analysis:
    """A parsed document with its markables."""

    document: Document  # complete: with language, tokens, tree and entities
    markables: list[Markable]
    model: str

    def given_anaphors(self) -> frozenset[int] | None:
        if self.document.anaphors is None:
            return None
        given = set(self.document.anaphors)
        return frozenset(m.position for m in self.markables if m.extent in given)

    def sentence_extents(self) -> list[Extent]:
        starts = self.document.sentences
        stops = [*starts[1:], len(self.document.tokens or ())]
        return [Extent(first, stop) for first, stop in zip(starts, stops, strict=False)]

    def sentence_spans(self) -> list[Offsets]:
        return [self.document.offsets_of(extent) for extent in self.sentence_extents()]


def entity_of_each_word(entities: Iterable[NamedEntity], count: int) -> list[NamedEntity | None]:
    """For each of `count` words, the named entity that it is in. Of several, the last wins."""
    by_word: list[NamedEntity | None] = [None] * count
    for entity in entities:
        by_word[entity.first : entity.stop] = [entity] * (entity.stop - entity.first)
    return by_word
