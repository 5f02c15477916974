"""What the explorer shows of a store, as plain data."""

from collections.abc import Iterator, Mapping
from typing import Any

from kg.languages.lemmas import folded, lemma_id, lemma_key
from kg.query.named import find_query
from kg.query.tables import as_data, as_text
from kg.store import Edge, Node, Row, Store, Table, Walk
from kg.store.documents import decision_counts, stored
from kg.store.reading import Selection, read_documents
from kg.support.errors import InputError, QueryError
from kg.support.wording import counted, opening
from resolver.formats.record import Record
from resolver.formats.table import shortened
from resolver.results import Resolution
from resolver.storage.reading import outcome_of

SECONDS = 10
MAX_ROWS = 1_000
MAX_ANSWER_CHARACTERS = 10_000_000
MAX_NODES = 150


def document(store: Store, id_: str) -> Resolution:
    return outcome_of(next(read_documents(store, Selection([id_])))).resolution()


def taken(store: Store, record: Record, settings: str) -> str | None:
    """What would be lost by storing this text under its id with these settings, if anything."""
    new = record.document
    query = "MATCH (d:Document {id: $id}) RETURN d"
    for old in (row["d"].properties for row in store.read(query, {"id": new.id})):
        is_same_text = (old.get("text"), old.get("source")) == (new.text, new.source)
        if is_same_text and old.get("settings") == settings:
            continue
        sentences = [f"A document named {new.id!r} is stored already."]
        if is_same_text:
            links = counted(len(document(store, new.id).links), "link")
            sentences.append(
                f"It has this text, and {links} that were made with other settings "
                f"({old.get('system')}, {old.get('language')})."
            )
        else:
            sentences.append(f"It begins {opening(old.get('text') or '')}.")
        if decisions := decision_counts(store).get(new.id):
            effect = "" if is_same_text else ", but have no effect where their words are gone"
            sentences.append(
                f"It has {counted(decisions, 'decision')}. Decisions are kept{effect}."
            )
        return " ".join(sentences)
    return None


def document_graph(store: Store, id_: str) -> Row:
    query = (
        "MATCH (a:Markable)-[l:BRIDGES_TO]->(b:Markable) WHERE a.batch = $batch AND a.doc = $id "
        "RETURN a, l, b ORDER BY a.position"
    )
    return graph_of(store.read(query, stored(store, [id_])[0], limit=MAX_ROWS))


def lemma_graph(store: Store, language: str, word: str) -> Row:
    keys = [lemma_id(language, key) for key in (lemma_key(language, word), folded(word))]
    known = [k for k in keys if store.read("MATCH (x:Lemma {id: $id}) RETURN x.id", {"id": k}).rows]
    if not known:
        raise InputError(f"The graph does not know {word!r} in '{language}'.")
    centre, strongest = "MATCH (x:Lemma {id: $id})", "RETURN x, e, y ORDER BY e.score DESC, y.id"
    rows = [
        row
        for query in (
            f"{centre} RETURN x",
            f"{centre}-[e:IN_LEXICON]->(y:Lexicon) RETURN e, y ORDER BY y.id",
            f"{centre}-[e:CONNECTED]->(y:Lemma) {strongest} LIMIT 12",
            f"{centre}<-[e:CONNECTED]-(y:Lemma) {strongest} LIMIT 6",
            f"{centre}<-[h:HEAD]-(a:Markable)-[e:BRIDGES_TO]->(y:Markable) "
            "RETURN h, a, e, y ORDER BY a.id LIMIT 4",
        )
        for row in store.read(query, {"id": known[0]})
    ]
    return graph_of(Table([], rows))


def _parts(value: Any) -> Iterator[Node | Edge]:
    if isinstance(value, Node | Edge):
        yield value
    elif isinstance(value, Walk):
        yield from value.nodes
        yield from value.edges
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item)


def graph_of(table: Table) -> Row:
    """The nodes of a result, and those of its edges that join them."""
    parts = list(_parts(table.rows))
    nodes = list({part.key: part for part in parts if isinstance(part, Node)}.values())
    drawn = {node.key for node in nodes[:MAX_NODES]}

    def caption(part: Node | Edge, *names: str) -> str:
        value = next((x for name in names if (x := part.properties.get(name, "")) != ""), "")
        return shortened(as_text(value), 28)

    def node_caption(node: Node) -> str:
        if node.label == "Document":  # its text is the whole document
            return caption(node, "name", "id")
        return caption(node, "name", "text", "id")

    edges = {
        (edge.source, edge.target, caption(edge, "rule", "score", "kind") or edge.type): None
        for edge in parts
        if isinstance(edge, Edge) and {edge.source, edge.target} <= drawn
    }
    return {
        "nodes": [
            {"key": n.key, "label": n.label, "id": str(n.properties.get("id", ""))}
            | {"caption": node_caption(n)}
            for n in nodes[:MAX_NODES]
        ],
        "edges": [dict(zip(("source", "target", "caption"), edge, strict=True)) for edge in edges],
        "truncated": len(nodes) > MAX_NODES,
    }


def query(cypher: str, parameters: Mapping[str, Any], store: Store) -> Row:
    prepared = find_query(cypher)
    table = store.read(
        prepared.text, prepared.bind(parameters), seconds=SECONDS, limit=MAX_ROWS + 1
    )
    rows = table.rows[:MAX_ROWS]
    cells = [[as_text(value) for value in row.values()] for row in rows]
    if sum(len(cell) for row in cells for cell in row) > MAX_ANSWER_CHARACTERS:
        raise QueryError("The result is too large for the page. Return fewer rows or columns.")
    return {
        "columns": table.columns,
        "rows": as_data(rows),
        "cells": cells,
        "graph": graph_of(Table(table.columns, rows)),
        "truncated": len(table.rows) > MAX_ROWS,
    }
