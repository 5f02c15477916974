"""What a store holds, and dropping documents from it."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from kg.store import Row, Store, Transaction
from kg.store.schema import FORMAT
from kg.support.errors import InputError

STORED = (
    "UNWIND $ids AS wanted MATCH (d:Document {id: wanted}) RETURN d.id AS id, d.batch AS batch, "
    "d.source AS source, d.digest AS digest, d.language AS language, d.model AS model"
)
_AT_ONCE = 50


def document_ids(store: Store) -> list[str]:
    return [row["id"] for row in store.read("MATCH (d:Document) RETURN d.id AS id ORDER BY id")]


def delete(tx: Transaction, rows: Sequence[Row]) -> None:
    """Drop documents, given as rows of `STORED`."""
    for batch in {row["batch"] for row in rows}:
        parameters = {"batch": batch, "ids": [row["id"] for row in rows if row["batch"] == batch]}
        for label, key in (("Markable", "doc"), ("Sentence", "doc"), ("Document", "id")):
            query = f"MATCH (n:{label}) WHERE n.batch = $batch AND n.{key} IN $ids DETACH DELETE n"
            tx.run(query, parameters)


def stored(store: Store, ids: Sequence[str]) -> list[Row]:
    """The rows of `STORED` for documents that must all be there."""
    rows = store.read(STORED, {"ids": list(dict.fromkeys(ids))}).rows if ids else []
    if missing := sorted(set(ids) - {row["id"] for row in rows}):
        raise InputError(f"{store.location}: no document has the id {missing[0]!r}")
    return rows


def remove(store: Store, ids: Sequence[str]) -> int:
    """Drop documents with their links. If one of them is not there, none is dropped."""
    rows = sorted(stored(store, ids), key=lambda row: row["batch"])
    for start in range(0, len(rows), _AT_ONCE):
        store.write(partial(delete, rows=rows[start : start + _AT_ONCE]))
    return len(rows)


def stored_knowledge(store: Store) -> dict[str, Row]:
    rows = store.read("MATCH (k:Knowledge) RETURN k ORDER BY k.id")
    return {row["k"].properties["id"]: row["k"].properties for row in rows}


def status(store: Store) -> dict[str, Any]:
    made_by = store.read(
        "MATCH (d:Document) RETURN d.language AS language, d.system AS system, d.model AS model, "
        "d.knowledge AS knowledge, count(*) AS documents "
        "ORDER BY language, system, model, knowledge"
    )
    return {
        "engine": store.engine,
        "location": store.location,
        "format": FORMAT,
        "knowledge": {
            language: {
                **{key: record[key] for key in ("origin", "fingerprint", "complete")},
                **{key: json.loads(record["manifest"])[key] for key in ("lexicons", "tables")},
            }
            for language, record in stored_knowledge(store).items()
        },
        "documents": store.count("(:Document)"),
        "markables": store.count("(:Markable)"),
        "links": store.count("()-[:BRIDGES_TO]->()"),
        "made_by": made_by.rows,
    }
