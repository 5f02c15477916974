"""From a markable's position to its span for users, and to its ids in the graph."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from kg.store import Row
from resolver.analysis.batch import markable_id
from resolver.analysis.document import Analysis
from resolver.analysis.entities import Chain


@dataclass(frozen=True)
class Span:
    """A phrase and its head. Offsets are code points into the document's text."""

    start: int
    end: int
    head_start: int
    head_end: int
    text: str
    # It is left out of `==`, so that a span that was built without it still compares equal.
    entity: str | None = field(default=None, compare=False)


class Places:
    """The markables and the listed entities of one document."""

    def __init__(self, analysis: Analysis, entities: Sequence[Chain]) -> None:
        self.document, self.markables = analysis.document, analysis.markables
        self.entity_at = {position: entity for entity in entities for position in entity.mentions}

    def span(self, position: int) -> Span:
        m, entity = self.markables[position], self.entity_at.get(position)
        text = self.document.text[m.start_char : m.end_char]
        entity_id = entity.id if entity else None
        return Span(m.start_char, m.end_char, m.head_start, m.head_end, text, entity_id)

    def markable_id(self, position: int) -> str:
        return markable_id(self.document.id, position)

    def entity_id(self, position: int) -> str:
        return f"{self.document.id}#{self.entity_at[position].id}"

    def between_entities(self, subject: int, object_: int) -> Row | None:
        """The ends of a `RELATES_TO` edge, if these markables mention two listed entities.

        The edge says that both are there, so a denied phrase has none.
        """
        source, target = self.entity_at.get(subject), self.entity_at.get(object_)
        if source is None or target is None or source is target:
            return None
        if self.markables[subject].negated or self.markables[object_].negated:
            return None
        return {
            "source": self.entity_id(subject),
            "target": self.entity_id(object_),
            "subject": self.markable_id(subject),
            "object": self.markable_id(object_),
        }
