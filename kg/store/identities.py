"""Read identities as they are stored."""

import json
from collections.abc import Collection

from kg.store.base import Row, Store

_EDGES = (
    "RETURN e.doc AS document, e.id AS entity, e.name AS label, s.confidence AS confidence, "
    "s.evidence AS evidence, i.id AS id, i.name AS name, i.type AS type, i.aliases AS aliases "
    "ORDER BY id, document, entity"
)
_MATCH = "MATCH (e:Entity)-[s:SAME_AS]->(i:Identity)"


def identities_in(store: Store, batch: int, documents: Collection[str]) -> list[Row]:
    """A row for each of these documents' entities that has an identity."""
    condition = "e.batch = $batch AND e.doc IN $ids"
    return _read(store, condition, {"batch": batch, "ids": list(documents)})


def entities_of(store: Store, identity: str) -> list[Row]:
    """The same rows for one identity."""
    return _read(store, "i.id = $id", {"id": identity})


def _read(store: Store, condition: str, parameters: Row) -> list[Row]:
    if store.format < 3:
        return []
    rows = store.read(f"{_MATCH} WHERE {condition} AND i.members IS NOT NULL {_EDGES}", parameters)
    return [
        row | {"aliases": row["aliases"] or [], "name": row["name"] or ""} | _reason(row)
        for row in rows
    ]


def _reason(row: Row) -> Row:
    """An edge that was made in Cypher may lack either property."""
    evidence = row["evidence"] or json.dumps({"by": "manual"})
    return {
        "confidence": 1.0 if row["confidence"] is None else row["confidence"],
        "evidence": evidence,
    }
