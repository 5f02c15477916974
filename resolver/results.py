"""What resolving a document yields."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from resolver.analysis.document import Analysis
from resolver.analysis.entities import Chain
from resolver.formats import enriched, html
from resolver.formats.enriched import CHUNK_SIZE, Chunk, Insertion

PROPOSED, ACCEPTED, ADDED = "proposed", "accepted", "added"


def _added(default: Any = None) -> Any:
    """A field that is left out of `==`, so that objects built without it still compare equal."""
    return field(default=default, compare=False)


@dataclass(frozen=True)
class Span:
    """A phrase and its head. Offsets are code points into the document's text."""

    start: int
    end: int
    head_start: int
    head_end: int
    text: str
    entity: str | None = _added()


@dataclass(frozen=True)
class Link:
    anaphor: Span
    antecedent: Span
    rule: str
    relation: str
    confidence: float
    evidence: dict[str, Any]
    preposition: str | None = _added()
    status: str = _added(PROPOSED)


@dataclass(frozen=True)
class Entity:
    """A thing that a document mentions. Its id counts within the document."""

    id: str
    name: str
    type: str
    mentions: list[Span]


@dataclass(frozen=True)
class Fact:
    """A relation between two entities. It is `implicit` if no phrase of the text spells it out."""

    subject: Span
    preposition: str
    object: Span
    confidence: float
    implicit: bool


@dataclass(frozen=True)
class Resolution:
    """A document with its bridging links, in the order of their anaphors, and its entities."""

    id: str
    language: str
    text: str
    links: list[Link]
    metadata: dict[str, Any] = field(default_factory=dict, compare=False)
    entities: list[Entity] = field(default_factory=list, compare=False)
    facts: list[Fact] = field(default_factory=list, compare=False)
    # What `enriched` and `chunks` work from; no part of `to_dict`.
    sentences: list[tuple[int, int]] = field(default_factory=list, compare=False, repr=False)
    insertions: list[Insertion] = field(default_factory=list, compare=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format jsonl` writes."""
        plain = {"id": self.id, "language": self.language, "text": self.text}
        lists: dict[str, list[Any]] = {
            "links": self.links,
            "entities": self.entities,
            "facts": self.facts,
        }
        return {
            **plain,
            "metadata": dict(self.metadata),
            **{name: [asdict(item) for item in items] for name, items in lists.items()},
        }

    def to_html(self) -> str:
        """The page that `--format html` writes."""
        return "".join(html.page([self.to_dict()]))

    def enriched(self, min_confidence: float | None = None) -> str:
        """The text with what it leaves unsaid in brackets, where that is likely right."""
        return enriched.with_insertions(self.text, enriched.likely(self.insertions, min_confidence))

    def chunks(self, size: int = CHUNK_SIZE, min_confidence: float | None = None) -> list[Chunk]:
        """Passages of whole sentences and up to `size` characters, each of which stands alone."""
        return enriched.chunks(self, size, min_confidence)

    def _repr_html_(self) -> str:
        return html.framed(self.to_dict())


@dataclass(frozen=True)
class Proposal:
    """A rule's pick for one anaphor. The two ends are positions of markables."""

    anaphor: int
    antecedent: int
    rule: str
    score: float
    relation: str
    confidence: float
    evidence: dict[str, Any] = field(default_factory=dict)
    preposition: str | None = None
    status: str = PROPOSED


class Relation(NamedTuple):
    """A fact, between positions of markables."""

    subject: int
    preposition: str
    object: int
    confidence: float
    implicit: bool


@dataclass(frozen=True)
class Outcome:
    """All that is known of a resolved document; users get its `resolution`."""

    analysis: Analysis
    proposals: list[Proposal]
    chosen: list[Proposal]
    entities: list[Chain] = field(default_factory=list)  # by their numbers
    facts: list[Relation] = field(default_factory=list)

    def linked(self) -> set[int]:
        """The markables at the ends of links and facts."""
        links = (end for link in self.chosen for end in (link.anaphor, link.antecedent))
        return {*links, *(end for fact in self.facts for end in (fact.subject, fact.object))}

    @cached_property
    def entity_of(self) -> dict[int, int]:
        """From a markable's position to the index of its entity, if that is listed."""
        return {p: at for at, entity in enumerate(self.entities) for p in entity.mentions}

    def resolution(self) -> Resolution:
        document, span = self.analysis.document, self._span
        links = [
            Link(
                span(p.anaphor),
                span(p.antecedent),
                p.rule,
                p.relation,
                p.confidence,
                p.evidence,
                p.preposition,
                p.status,
            )
            for p in self.chosen
        ]
        entities = [
            Entity(entity.id, entity.name, entity.type, list(map(span, entity.mentions)))
            for entity in self.entities
        ]
        facts = [
            Fact(span(f.subject), f.preposition, span(f.object), f.confidence, f.implicit)
            for f in self.facts
        ]
        return Resolution(
            document.id,
            document.language or "",
            document.text,
            links,
            document.metadata,
            entities,
            facts,
            self.analysis.sentence_spans(),
            enriched.possible_insertions(self),
        )

    def _span(self, position: int) -> Span:
        m, text = self.analysis.markables[position], self.analysis.document.text
        entity = self.entities[self.entity_of[position]].id if position in self.entity_of else None
        offsets = m.start_char, m.end_char, m.head_start, m.head_end
        return Span(*offsets, text[m.start_char : m.end_char], entity)
