"""The sources of concepts that a store holds, and taking one out."""

import json
from typing import NamedTuple

from kg.store import schema
from kg.store.base import Row, Run, Store, Transaction
from kg.store.changes import Rows
from kg.support.errors import InputError

SOURCES = "MATCH (s:ConceptSource) RETURN s ORDER BY s.id"
_NODES = ("Concept", "ConceptLabel")
_EDGES = ("PART_OF", "KIND_OF")


class Meaning(NamedTuple):
    """A concept that the key of a `ConceptLabel` stands for."""

    iri: str
    label: str  # as it is written
    language: str  # or '' for any
    is_shortened: bool  # the key is that of the label's last word
    needs_capitals: bool  # the label is an acronym


def concept_id(source: str, iri: str) -> str:
    return f"{source}|{iri}"


def label_id(source: str, key: str) -> str:
    return f"{source}|{key}"


def described(record: Row) -> Row:
    """A `ConceptSource` as users get it."""
    about = {"name": record["id"], "origin": record["origin"], "fingerprint": record["fingerprint"]}
    return about | json.loads(record["counts"])


def stored_sources(store: Store) -> list[Row]:
    rows = store.read(SOURCES).rows if store.format > 2 else []
    return [described(row["s"].properties) for row in rows]


def _of_source(name: str) -> str:
    # A database may hold Concepts of its owner, whose ids do not start like ours.
    return f"{name}.source = $name AND {name}.id STARTS WITH $prefix"


def source_rows(run: Run, name: str) -> Rows:
    """As they were written, but for the user's edits."""
    values, rows = {"name": name, "prefix": concept_id(name, "")}, {}
    for label in _NODES:
        columns = ", ".join(f"n.{key} AS `{key}`" for key in schema.NODES[label])
        rows[label] = run(
            f"MATCH (n:{label}) WHERE {_of_source('n')} RETURN {columns}", values
        ).rows
    for kind in _EDGES:
        query = (
            f"MATCH (n:Concept)-[:{kind}]->(m:Concept) WHERE {_of_source('n')} AND "
            f"{_of_source('m')} RETURN n.id AS source, m.id AS target ORDER BY target"
        )
        rows[kind] = run(query, values).rows
    return rows


def unload(store: Store, name: str) -> Row:
    """In one transaction. Returns the source as it was."""
    sources = {source["name"]: source for source in stored_sources(store)}
    if name not in sources:
        loaded = f"There are: {', '.join(sources)}." if sources else "None is loaded."
        raise InputError(f"{store.location}: no source is named {name!r}. {loaded}")

    def work(tx: Transaction) -> None:
        values = {"name": name, "prefix": concept_id(name, "")}
        for label in _NODES:
            tx.run(f"MATCH (n:{label}) WHERE {_of_source('n')} DETACH DELETE n", values)
        tx.run("MATCH (s:ConceptSource {id: $name}) DETACH DELETE s", values)

    with store.exclusively("concepts"):
        store.write(work)
    return sources[name]
