"""A resolved document as systems, the store and the writers pass it on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from resolver.analysis.document import Analysis
from resolver.analysis.entities import Chain
from resolver.results.insertions import possible_insertions
from resolver.results.layers import LAYERS
from resolver.results.layers.base import Item, Layer
from resolver.results.layers.concepts import CONCEPTS
from resolver.results.links import Proposal
from resolver.results.places import Places
from resolver.results.resolution import Entity, Resolution


@dataclass(frozen=True)
class Outcome:
    """All that is known of a resolved document; users get its `resolution`."""

    analysis: Analysis
    proposals: list[Proposal]
    chosen: list[Proposal]
    entities: list[Chain] = field(default_factory=list)  # by their numbers
    layers: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # by their names

    def items(self, layer: Layer[Item]) -> Sequence[Item]:
        return self.layers.get(layer.name, ())

    def with_items(self, layer: Layer[Item], items: Sequence[Item]) -> Self:
        return replace(self, layers={**self.layers, layer.name: items})

    def linked(self) -> set[int]:
        """The markables that a link or an item of a layer refers to."""
        positions = {end for link in self.chosen for end in (link.anaphor, link.antecedent)}
        for layer in LAYERS:
            positions.update(*map(layer.mentions, self.items(layer)))
        return positions

    @cached_property
    def entity_of(self) -> dict[int, int]:
        """From a markable's position to the index of its entity, if that is listed."""
        return {p: at for at, entity in enumerate(self.entities) for p in entity.mentions}

    def resolution(self) -> Resolution:
        document, places = self.analysis.document, Places(self.analysis, self.entities)
        layers: dict[str, Any] = {
            layer.name: [layer.for_users(item, places) for item in self.items(layer)]
            for layer in LAYERS
        }
        concepts = defaultdict(set)
        for concept in layers[CONCEPTS.name]:
            concepts[concept.phrase.entity].add(concept.iri)
        return Resolution(
            id=document.id,
            language=document.language or "",
            text=document.text,
            links=[link.as_link(places) for link in self.chosen],
            metadata=document.metadata,
            entities=[
                Entity(
                    e.id,
                    e.name,
                    e.type,
                    list(map(places.span, e.mentions)),
                    list(e.aliases),
                    sorted(concepts[e.id]),
                )
                for e in self.entities
            ],
            sentences=[(start, end) for start, end in self.analysis.sentence_spans()],
            insertions=possible_insertions(self.analysis, self.entities, self.chosen),
            negated=[places.span(m.position) for m in self.analysis.markables if m.negated],
            **layers,
        )
