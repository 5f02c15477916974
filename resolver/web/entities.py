"""An entity's page: its mentions, what is said of it and of its parts, and who else it is."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from kg.query.named import with_shared_parts
from kg.store import Row, Store
from kg.store.concepts import concept_id
from kg.store.identities import identities_in
from kg.store.reading import Selection, read_documents
from kg.support.errors import InputError
from resolver.analysis.document import Offsets
from resolver.results import Entity, Span, Statement
from resolver.storage.reading import outcome_of

MAX_NAMESAKES = 100
CONTEXT = 150  # characters of a long sentence, on either side
_NAMESAKES = (
    "MATCH (own:Entity {id: $id})-[:NAMED]->(n:Name)<-[:NAMED]-(e:Entity) WHERE e.doc <> $doc "
    "RETURN e.doc AS document, e.id AS id, e.name AS name, e.mentions AS mentions "
    "ORDER BY mentions DESC, id"
)
_PARTS = "MATCH (x:Entity {id: $id})\n@parts\nRETURN part.id AS id ORDER BY id"


class _Tie(NamedTuple):
    """A link from its anaphor to its antecedent, or a fact from its subject to its object."""

    source: Span
    target: Span
    preposition: str | None
    confidence: float
    status: str


def _statement(statement: Statement, entities: Mapping[str, Entity]) -> Row:
    arguments = [
        {"role": each.role, "entity": id_, "name": entities[id_].name}
        for each in statement.arguments
        if (id_ := each.phrase.entity)
    ]
    names = ("lemma", "state", "negated", "modality")
    return {name: getattr(statement, name) for name in names} | {"arguments": arguments}


def entity(store: Store, id_: str, wanted: str) -> Row:
    stored = next(read_documents(store, Selection([id_])))
    resolution = outcome_of(stored).resolution()
    entities = {entity.id: entity for entity in resolution.entities}
    if wanted not in entities:
        raise InputError(f"The document {id_!r} has no entity {wanted!r}. Open it and choose one.")
    sentences = [Offsets(start, end) for start, end in resolution.sentences]
    denied = set(resolution.negated)
    starts = [sentence.start for sentence in sentences]

    def in_sentence(span: Span) -> Row:
        first, last = (max(bisect_right(starts, at) - 1, 0) for at in (span.start, span.end - 1))
        before = resolution.text[starts[first] : span.start][-CONTEXT:]
        after = resolution.text[span.end : sentences[last].end][:CONTEXT]
        where = {"start": span.start, "before": before, "text": span.text, "after": after}
        return where | {"negated": span in denied}

    def statements_of(entity_id: str) -> list[Row]:
        return [
            _statement(statement, entities) | {"sentence": in_sentence(statement.predicate)}
            for statement in resolution.statements
            if any(argument.phrase.entity == entity_id for argument in statement.arguments)
        ]

    ties = [
        _Tie(link.anaphor, link.antecedent, link.preposition, link.confidence, link.status)
        for link in resolution.links
    ]
    ties += [
        _Tie(fact.subject, fact.object, fact.preposition, fact.confidence, "fact")
        for fact in resolution.facts
    ]

    def row_of(tie: _Tie, other: str) -> Row:
        return {
            "entity": other,
            "name": entities[other].name,
            "preposition": tie.preposition,
            "confidence": tie.confidence,
            "status": tie.status,
        }

    hanging_on, belongs_to = [], []
    for tie in (tie for tie in ties if denied.isdisjoint((tie.source, tie.target))):
        source, target = tie.source.entity, tie.target.entity
        if target == wanted and source in entities:
            hanging_on.append(row_of(tie, source))
        if source == wanted and target in entities:
            belongs_to.append(row_of(tie, target))

    rows = store.read(with_shared_parts(_PARTS), {"id": f"{id_}#{wanted}"})
    parts = [row["id"].rpartition("#")[2] for row in rows]
    identities = identities_in(store, stored.properties["batch"], [id_])
    identity = next((row for row in identities if row["entity"] == f"{id_}#{wanted}"), None)
    concepts = {
        (c.source, c.iri): c.label for c in resolution.concepts if c.phrase.entity == wanted
    }
    others = store.read(_NAMESAKES, {"id": f"{id_}#{wanted}", "doc": id_}).rows
    return {
        "name": entities[wanted].name,
        "type": entities[wanted].type,
        "aliases": entities[wanted].aliases,
        "mentions": [in_sentence(span) for span in entities[wanted].mentions],
        "identity": identity and {name: identity[name] for name in ("id", "name", "confidence")},
        "concepts": [{"id": concept_id(*key), "label": label} for key, label in concepts.items()],
        "statements": statements_of(wanted),
        "parts": [
            {"entity": part, "name": entities[part].name, "statements": statements_of(part)}
            for part in parts
            if part in entities
        ],
        "hanging_on": hanging_on,
        "belongs_to": belongs_to,
        "same_name": [row | {"id": row["id"].rpartition("#")[2]} for row in others[:MAX_NAMESAKES]],
        "same_name_total": len(others),
    }
