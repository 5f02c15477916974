"""Turn what the store's reader gives into documents and outcomes again."""

import json
import re
from bisect import bisect_right
from dataclasses import MISSING, fields, replace
from itertools import count

from kg.store import Row
from kg.store.reading import FACT, StoredDocument
from resolver.analysis.document import Analysis, Document, Markable
from resolver.analysis.entities import Chain, chain
from resolver.analysis.spacing import token_extents
from resolver.pipeline.parses import unpack
from resolver.results import Outcome, Proposal, Relation

# For a markable from an earlier release, or one that the user made in Cypher.
_BLANK = {
    f.name: f.type() if f.default is MISSING and callable(f.type) else f.default
    for f in fields(Markable)
}


def document_of(stored: StoredDocument) -> Document:
    """Without tokens if it was stored in format 1, and has not been given them since."""
    d = stored.properties
    document = Document(d["id"], d["text"], d["language"], d.get("source", ""))
    document = replace(document, metadata=json.loads(d.get("metadata", "{}")))
    return replace(unpack(d["parse"], document), parsed_by=d["model"]) if "parse" in d else document


def has_its_words(m: Markable, document: Document) -> bool:
    """Whether a markable's word numbers count this document's tokens."""
    tokens = document.tokens or ()
    if not 0 <= m.first_word <= m.last_word < len(tokens):
        return False
    return (tokens[m.first_word].start, tokens[m.last_word].end) == (m.start_char, m.end_char)


def markables_of(stored: StoredDocument) -> list[Markable]:
    rows: list[Row] = [
        {name: row.get(name, blank) for name, blank in _BLANK.items()} | {"position": at}
        for at, row in enumerate(stored.markables.values())
    ]
    return [Markable(**row) for row in rows]


def outcome_of(stored: StoredDocument) -> Outcome:
    outcome = exactly_as_stored(stored)
    return with_linked_entities(outcome) if outcome.analysis.document.tokens else outcome


def exactly_as_stored(stored: StoredDocument) -> Outcome:
    document, markables = document_of(stored), markables_of(stored)
    if document.tokens and (astray := [m for m in markables if not has_its_words(m, document)]):
        extents = token_extents(document, [(m.start_char, m.end_char) for m in astray])
        for m, (first, stop) in zip(astray, extents, strict=True):
            m.first_word, m.last_word = first, stop - 1
            m.sentence = bisect_right(document.sentences, first) - 1
    positions = {id_: at for at, id_ in enumerate(stored.markables)}

    def proposal(edge: Row) -> Proposal:
        return as_proposal(edge, *(positions[edge[end]["id"]] for end in ("anaphor", "antecedent")))

    # An entity that the user made in Cypher has no number of its own.
    given = {id_: re.search(r"#e(\d{1,9})$", id_) for id_ in stored.entities}
    spare = count(1 + max((int(found[1]) for found in given.values() if found), default=0))

    def entity(id_: str, row: Row) -> Chain:
        number = int(found[1]) if (found := given[id_]) else next(spare)
        mentions = tuple(positions[id_] for id_ in row["mentioned"])
        naming = row["naming"] if row["naming"] in mentions else mentions[0]
        return Chain(
            number, mentions, tuple(row["mentioned"].values()), naming, row["name"], row["type"]
        )

    facts = [
        Relation(
            positions[r["subject"]],
            r["preposition"],
            positions[r["object"]],
            r["confidence"],
            r["implicit"],
        )
        for r in stored.relations
        if r["origin"] == FACT and {r.get("subject"), r.get("object")} <= positions.keys()
    ]
    return Outcome(
        Analysis(document, markables, stored.properties.get("model", "")),
        [proposal(edge) for edge in stored.proposals],
        [proposal(edge) for edge in stored.links],
        sorted((entity(*item) for item in stored.entities.items()), key=lambda e: e.number),
        sorted(facts, key=lambda fact: (fact.subject, fact.object)),
    )


def with_linked_entities(outcome: Outcome) -> Outcome:
    """A link that the user made may end at a phrase whose entity no system had listed."""
    lone = sorted(outcome.linked() - outcome.entity_of.keys())
    if not lone:
        return outcome
    numbered = enumerate(lone, 1 + max((entity.number for entity in outcome.entities), default=0))
    added = [chain(number, outcome.analysis, {at: 1.0}, at, {}) for number, at in numbered]
    return replace(outcome, entities=[*outcome.entities, *added])


def as_proposal(edge: Row, anaphor: int, antecedent: int) -> Proposal:
    names = ("rule", "score", "relation", "confidence", "evidence", "preposition", "status")
    values: Row = {name: edge.get(name) for name in names}
    return Proposal(anaphor, antecedent, **values)
