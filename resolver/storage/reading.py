"""Turn what the store's reader gives into documents and outcomes again."""

import json
import re
from bisect import bisect_right
from dataclasses import MISSING, fields, replace
from itertools import count

from kg.store import Row
from kg.store.reading import StoredDocument
from resolver.analysis.document import Analysis, Document, Markable
from resolver.analysis.entities import Chain, chain
from resolver.analysis.spacing import token_extents
from resolver.results import Outcome, Proposal
from resolver.results.layers import LAYERS
from resolver.results.links import as_proposal
from resolver.storage.parses import unpack

# For a markable from an earlier release, or one that the user made in Cypher.
_BLANK = {
    f.name: f.type() if f.default is MISSING and callable(f.type) else f.default
    for f in fields(Markable)
}


def document_of(stored: StoredDocument) -> Document:
    """Without tokens if it was stored in format 1, and has not been given them since."""
    node = stored.properties
    metadata = json.loads(node.get("metadata", "{}"))
    document = Document(
        node["id"], node["text"], node["language"], node.get("source", ""), metadata=metadata
    )
    if "parse" not in node:
        return document
    return replace(unpack(node["parse"], document), parsed_by=node["model"])


def has_its_words(m: Markable, document: Document) -> bool:
    """Whether a markable's word numbers count this document's tokens."""
    tokens = document.tokens or ()
    if not 0 <= m.first_word <= m.last_word < len(tokens):
        return False
    return document.offsets_of(m.extent) == m.offsets


def as_markable(row: Row) -> Markable:
    values: Row = {name: row.get(name, blank) for name, blank in _BLANK.items()}
    return Markable(**values)


def markables_of(stored: StoredDocument) -> list[Markable]:
    return [as_markable(row | {"position": at}) for at, row in enumerate(stored.markables.values())]


def outcome_of(stored: StoredDocument) -> Outcome:
    outcome = exactly_as_stored(stored)
    return with_linked_entities(outcome) if outcome.analysis.document.tokens else outcome


def exactly_as_stored(stored: StoredDocument) -> Outcome:
    document, markables = document_of(stored), markables_of(stored)
    if document.tokens and (astray := [m for m in markables if not has_its_words(m, document)]):
        extents = token_extents(document, [m.offsets for m in astray])
        for m, (first, stop) in zip(astray, extents, strict=True):
            m.first_word, m.last_word = first, stop - 1
            m.sentence = bisect_right(document.sentences, first) - 1
    positions = {id_: at for at, id_ in enumerate(stored.markables)}

    def proposal(edge: Row) -> Proposal:
        return as_proposal(edge, *(positions[edge[end]["id"]] for end in ("anaphor", "antecedent")))

    return Outcome(
        Analysis(document, markables, stored.properties.get("model", "")),
        [proposal(edge) for edge in stored.proposals],
        [proposal(edge) for edge in stored.links],
        _entities(stored, positions),
        {layer.name: layer.from_rows(stored, positions) for layer in LAYERS},
    )


def _entities(stored: StoredDocument, positions: dict[str, int]) -> list[Chain]:
    matches = {id_: re.search(r"#e(\d{1,9})$", id_) for id_ in stored.entities}
    numbers = {id_: int(match[1]) for id_, match in matches.items() if match}
    # An entity that the user made in Cypher has no number of its own.
    spare_numbers = count(1 + max(numbers.values(), default=0))
    entities = []
    for id_, row in stored.entities.items():
        number = numbers[id_] if id_ in numbers else next(spare_numbers)
        mentions = tuple(positions[markable] for markable in row["mentioned"])
        confidences = tuple(row["mentioned"].values())
        naming = row["naming"] if row["naming"] in mentions else mentions[0]
        about = row["name"], row["type"], tuple(row["aliases"])
        entities.append(Chain(number, mentions, confidences, naming, *about))
    return sorted(entities, key=lambda entity: entity.number)


def with_linked_entities(outcome: Outcome) -> Outcome:
    """A link that the user made may end at a phrase whose entity no system had listed."""
    lone = sorted(outcome.linked() - outcome.entity_of.keys())
    if not lone:
        return outcome
    numbered = enumerate(lone, 1 + max((entity.number for entity in outcome.entities), default=0))
    added = [chain(number, outcome.analysis, {at: 1.0}, at, {}) for number, at in numbered]
    return replace(outcome, entities=[*outcome.entities, *added])
