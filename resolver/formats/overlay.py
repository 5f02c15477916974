"""Lay a system's links over the tokens of the input, for the formats that count in tokens."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import NamedTuple

from resolver.analysis.document import Document, Extent, Markable
from resolver.formats.record import Gold, Record
from resolver.results import Outcome


class Bridge(NamedTuple):
    anaphor: Extent
    antecedent: Extent
    relation: str


@dataclass(frozen=True)
class Overlay:
    document: Document  # with the input's tokens, if it had any
    gold: Gold
    heads: dict[Extent, int]  # of the system's markables
    types: dict[Extent, str]
    bridges: list[Bridge]
    chains: list[list[Extent]]  # the system's entities; none if the input has its own coreference


def overlay(record: Record, outcome: Outcome) -> Overlay:
    analysed = outcome.analysis.document
    same_tokens = record.gold is None or record.document.tokens is not None
    document = analysed if same_tokens or record.gold is None else record.gold.document
    starts = [token.start for token in document.tokens or ()]
    ends = [token.end for token in document.tokens or ()]

    def extent(m: Markable) -> Extent:
        if same_tokens:
            return m.first_word, m.last_word + 1
        first = min(bisect_right(ends, m.start_char), len(ends) - 1)
        return first, max(bisect_left(starts, m.end_char), first + 1)

    markables = outcome.analysis.markables
    extents = [extent(m) for m in markables]
    gold, chains, types = record.gold or Gold(document), [], dict[Extent, str]()
    has_own = gold.coreferent or (gold.mentions and gold.has_entities)
    for entity in outcome.entities:
        # Over the input's tokens, two markables can come to have one span.
        own = list(dict.fromkeys(extents[p] for p in entity.mentions if extents[p] not in types))
        types |= dict.fromkeys(own, entity.type)
        chains += [own] if own and not has_own else []
    return Overlay(
        document,
        gold,
        {
            (first, stop): min(max(bisect_left(starts, m.head_end) - 1, first), stop - 1)
            for m, (first, stop) in zip(markables, extents, strict=True)
        },
        types | document.types,
        [Bridge(extents[p.anaphor], extents[p.antecedent], p.relation) for p in outcome.chosen],
        chains,
    )
