"""An entity: the markables that mention it, with its name and its type."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from resolver.analysis.batch import markable_id
from resolver.analysis.document import Analysis, Markable
from resolver.analysis.entity_types import entity_type
from resolver.analysis.naming import aliases, name_of
from resolver.analysis.phrases import NAMED


@dataclass(frozen=True)
class Chain:
    """The mentions of one entity, as positions of markables in text order."""

    number: int  # from 1; it stays when a reviewer changes other entities
    mentions: tuple[int, ...]
    confidences: tuple[float, ...]  # that each is the same thing as the naming mention
    naming: int
    name: str
    type: str
    aliases: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return f"e{self.number}"


def has_proper_name(m: Markable) -> bool:
    return bool(m.name) and m.entity not in ("DATE", "TIME")


def is_like_a_name(m: Markable) -> bool:
    """It has no `name`, yet the recogniser knows it: Americans, the Senate, the Bible."""
    is_whole = m.determiner in ("none", "definite") and not m.coordinated
    return m.form == "name" and not m.name and is_whole and m.entity in (*NAMED, "NORP", "LANGUAGE")


def text_order(m: Markable) -> tuple[int, int, int]:
    """As by position, but for the markables that a reviewer added or mended."""
    return m.start_char, -m.end_char, m.position


def is_pronoun(m: Markable) -> bool:
    return m.form == "pronoun"


def chain(
    number: int,
    analysis: Analysis,
    confidences: Mapping[int, float],
    naming: int,
    categories: Mapping[str, str],
) -> Chain:
    positions = sorted(confidences, key=lambda position: text_order(analysis.markables[position]))
    named = analysis.markables[naming]
    mentions = [analysis.markables[position] for position in positions]
    return Chain(
        number,
        tuple(positions),
        tuple(round(confidences[position], 3) for position in positions),
        naming,
        name_of(analysis, named),
        entity_type(analysis, [named, *mentions], categories),
        aliases(named, mentions),
    )


def entity_rows(
    analysis: Analysis, entities: Sequence[Chain], batch: int
) -> dict[str, list[dict[str, Any]]]:
    """The `Entity` nodes, and their `MENTIONS`."""
    doc = analysis.document.id
    nodes = [
        {"id": f"{doc}#{e.id}", "doc": doc, "batch": batch, "name": e.name, "type": e.type}
        | {"mentions": len(e.mentions), "naming": e.naming, "opening": min(e.mentions)}
        | {"lemma": analysis.markables[e.naming].lemma, "aliases": list(e.aliases)}
        for e in entities
    ]
    edges = [
        {"source": markable_id(doc, position), "target": f"{doc}#{e.id}", "confidence": confidence}
        for e in entities
        for position, confidence in zip(e.mentions, e.confidences, strict=True)
    ]
    return {"Entity": nodes, "MENTIONS": edges}
