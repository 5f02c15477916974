"""What a store holds, and dropping documents from it."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from kg.store.base import Row, Store, Transaction
from kg.store.concepts import stored_sources
from kg.store.knowledge import stored_knowledge
from kg.store.schema import BATCHED
from kg.support.errors import InputError
from kg.support.formats import STORE
from kg.support.wording import counted

STORED = (
    "UNWIND $ids AS wanted MATCH (d:Document {id: wanted}) RETURN d.id AS id, d.batch AS batch, "
    "d.source AS source, d.digest AS digest, d.language AS language, d.model AS model"
)
# A database may hold Documents of its owner, which have no batch.
OURS = "(d:Document) WHERE d.batch IS NOT NULL"
_NAMES = (
    "MATCH (e:Entity)-[:NAMED]->(n:Name) WHERE e.batch = $batch AND e.doc IN $ids "
    "RETURN DISTINCT n.id AS id"
)
_IDENTITIES = (
    "MATCH (e:Entity)-[:SAME_AS]->(i:Identity) WHERE e.batch = $batch AND e.doc IN $ids "
    "AND i.members IS NOT NULL RETURN DISTINCT i.id AS id"
)
_UNUSED = (
    "UNWIND $ids AS wanted MATCH (i:Identity {id: wanted}) "
    "WHERE NOT EXISTS { MATCH (i)<-[:SAME_AS]-(:Entity) } RETURN i.id AS id"
)
_DELETE_IDENTITIES = "UNWIND $ids AS wanted MATCH (i:Identity {id: wanted}) DETACH DELETE i"
DECISION_COUNTS = (
    "MATCH (x:Decision) WHERE x.details IS NOT NULL "
    "RETURN x.doc AS doc, count(*) AS made, count(x.undoes) AS undone"
)
_AT_ONCE = 50


class DecisionsAtStake(InputError):  # noqa: N818
    def __init__(self, count: int) -> None:
        self.what = f"This would also delete {counted(count, 'decision')} that reviewers made."
        super().__init__(f"{self.what} To do so, give --with-decisions.")


def document_ids(store: Store) -> list[str]:
    return [row["id"] for row in store.read(f"MATCH {OURS} RETURN d.id AS id ORDER BY id")]


def by_batch(rows: Sequence[Row]) -> list[Row]:
    """For rows of `STORED`, the parameters `batch` and `ids` that select each batch's share."""
    return [
        {"batch": batch, "ids": [row["id"] for row in rows if row["batch"] == batch]}
        for batch in sorted({row["batch"] for row in rows} - {None})
    ]


def delete(tx: Transaction, rows: Sequence[Row]) -> list[str]:
    """Drop documents, given as rows of `STORED`. Returns the ids of the names that they had."""
    names = []
    for parameters in by_batch(rows):
        names += [row["id"] for row in tx.run(_NAMES, parameters)]
        for label, key in BATCHED.items():
            query = f"MATCH (n:{label}) WHERE n.batch = $batch AND n.{key} IN $ids DETACH DELETE n"
            tx.run(query, parameters)
    return names


def drop_unused_names(store: Store, ids: Sequence[str]) -> None:
    """In a transaction of its own, so that no writer holds a name and waits for more."""
    unused = (
        "UNWIND $ids AS wanted MATCH (n:Name {id: wanted}) "
        "WHERE NOT EXISTS { MATCH (n)--() } RETURN n.id AS id ORDER BY id"
    )
    rows = store.read(unused, {"ids": sorted(set(ids))}).rows if ids else []
    candidates = {"ids": [row["id"] for row in rows]}

    def work(tx: Transaction) -> None:
        # Locked first, as another writer may be about to use one.
        tx.run("UNWIND $ids AS wanted MATCH (n:Name {id: wanted}) SET n.text = n.text", candidates)
        if still := [row["id"] for row in tx.run(unused, candidates)]:
            tx.run("UNWIND $ids AS wanted MATCH (n:Name {id: wanted}) DELETE n", {"ids": still})

    if rows:
        store.write(work)


def stored(store: Store, ids: Sequence[str]) -> list[Row]:
    """The rows of `STORED` for documents that must all be there."""
    rows = store.read(STORED, {"ids": list(dict.fromkeys(ids))}).rows if ids else []
    rows = [row for row in rows if row["batch"] is not None]
    if missing := sorted(set(ids) - {row["id"] for row in rows}):
        raise InputError(f"{store.location}: no document has the id {missing[0]!r}")
    return rows


def decision_counts(store: Store) -> dict[str, int]:
    """For each document that has any. One that was undone, and its undoing, count as none."""
    rows = store.read(DECISION_COUNTS).rows if store.format > 1 else []
    return {row["doc"]: row["made"] - 2 * row["undone"] for row in rows}


def remove(store: Store, ids: Sequence[str], with_decisions: bool = False) -> int:
    """Drop documents with their links. If one of them cannot be dropped, none is."""
    rows, counts = sorted(stored(store, ids), key=lambda row: row["batch"]), decision_counts(store)
    if (lost := sum(counts.get(row["id"], 0) for row in rows)) and not with_decisions:
        raise DecisionsAtStake(lost)

    def work(tx: Transaction, group: list[Row]) -> list[str]:
        if reviewed := [row["id"] for row in group if row["id"] in counts]:
            query = (
                "MATCH (x:Decision) WHERE x.doc IN $ids AND x.details IS NOT NULL DETACH DELETE x"
            )
            tx.run(query, {"ids": reviewed})
        identities = {row["id"] for where in by_batch(group) for row in tx.run(_IDENTITIES, where)}
        names = delete(tx, group)
        # An identity holds names from its documents, so it goes with the last of them.
        if (
            unused := [row["id"] for row in tx.run(_UNUSED, {"ids": sorted(identities)})]
            if identities
            else []
        ):
            tx.run(_DELETE_IDENTITIES, {"ids": unused})
        return names

    names: list[str] = []
    for start in range(0, len(rows), _AT_ONCE):
        names += store.write(partial(work, group=rows[start : start + _AT_ONCE]))
    drop_unused_names(store, names)
    return len(rows)


def status(store: Store) -> dict[str, Any]:
    made_by = store.read(
        f"MATCH {OURS} RETURN d.language AS language, d.system AS system, d.model AS model, "
        "d.knowledge AS knowledge, count(*) AS documents "
        "ORDER BY language, system, model, knowledge"
    )
    return {
        "engine": store.engine,
        "location": store.location,
        "format": store.format or STORE.current,
        "knowledge": {
            language: {
                **{key: record[key] for key in ("origin", "fingerprint", "complete")},
                **{key: json.loads(record["manifest"])[key] for key in ("lexicons", "tables")},
            }
            for language, record in stored_knowledge(store).items()
        },
        "sources": stored_sources(store),
        "documents": store.count(OURS),
        "markables": store.count("(:Markable)"),
        "entities": store.count("(e:Entity) WHERE e.batch IS NOT NULL") if store.format > 1 else 0,
        "links": store.count("()-[:BRIDGES_TO]->()"),
        **{
            name: store.count(pattern) if store.format > 2 else 0
            for name, pattern in (
                ("statements", "(s:Statement) WHERE s.batch IS NOT NULL"),
                ("identities", "(i:Identity) WHERE i.members IS NOT NULL"),
            )
        },
        "decisions": sum(decision_counts(store).values()),
        "made_by": made_by.rows,
    }
