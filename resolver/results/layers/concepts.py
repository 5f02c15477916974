"""The user's concepts that phrases stand for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kg.store import Row
from kg.store.concepts import concept_id
from kg.store.reading import StoredDocument
from resolver.results.layers.base import Layer
from resolver.results.places import Places, Span


@dataclass(frozen=True)
class Concept:
    """A phrase, and the concept of the user's own knowledge that it stands for."""

    phrase: Span
    iri: str
    label: str
    source: str


class Denotation(NamedTuple):
    """Reviewed documents store it in this order."""

    position: int
    source: str
    iri: str
    label: str
    fit: str
    name: str  # that of the concept, if it is one thing and not a kind


def as_denotation(row: Row, position: int) -> Denotation:
    return Denotation(position, *(row[name] or "" for name in Denotation._fields[1:]))


class Concepts(Layer[Denotation]):
    name = "concepts"
    item = Denotation

    def mentions(self, item: Denotation) -> Iterable[int]:
        return [item.position]

    def for_users(self, item: Denotation, places: Places) -> Concept:
        return Concept(places.span(item.position), item.iri, item.label, item.source)

    def to_rows(
        self, items: Sequence[Denotation], places: Places, batch: int
    ) -> dict[str, list[Row]]:
        ends = {(places.entity_id(x.position), concept_id(x.source, x.iri)) for x in items}
        return {"INSTANCE_OF": [{"source": one, "target": other} for one, other in sorted(ends)]}

    def from_rows(self, stored: StoredDocument, positions: Mapping[str, int]) -> list[Denotation]:
        return sorted(as_denotation(row, positions[row["markable"]]) for row in stored.concepts)


CONCEPTS = Concepts()
