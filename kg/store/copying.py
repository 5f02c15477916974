"""Copy a whole store into another, of either engine."""

from collections.abc import Iterable
from itertools import chain, islice
from operator import methodcaller

from kg.store import Row, Store, schema
from kg.store.base import COPYING
from kg.store.paging import edge_pages, node_pages
from kg.support.errors import StoreError
from kg.support.progress import progress

_LABELS = [label for label in schema.NODES if label != "Store"]
_STEP = 50_000  # rows; a page may have only a few, and each transaction has a fixed cost


def _sizes(store: Store) -> dict[str, int]:
    nodes = {label: store.count(f"(:{label})") for label in _LABELS}
    return nodes | {name: store.count(f"()-[:{name}]->()") for name in schema.EDGES}


def copy(source: Store, target: Store) -> dict[str, int]:
    """The target must hold no documents; its knowledge is replaced. Returns what was copied."""
    if source.location == target.location:
        raise StoreError(f"{source.location}: cannot copy a store onto itself")
    if source.is_unfinished():
        raise StoreError(f"{source.location}: this is itself an unfinished copy")
    if not target.is_unfinished():
        own = target.read("MATCH (k:Knowledge) WHERE k.origin <> 'bundled' RETURN k.id")
        if target.count("(:Document)") or own.rows:
            raise StoreError(
                f"{target.location}: holds documents or knowledge; copy to a new store"
            )
    if extra := source.beyond_schema():
        raise StoreError(
            f"{source.location}: holds {', '.join(extra)}, which bridgegraph did not make and a "
            "copy would lose. Use the engine's own backup."
        )
    sizes = _sizes(source)
    target.write(lambda tx: tx.ensure_nodes("Store", [{"id": "copying"}]))
    if source.is_unfinished():  # two addresses of one server
        target.write(lambda tx: tx.run(f"MATCH {COPYING} DELETE s"))
        raise StoreError(f"{source.location}: cannot copy a store onto itself")
    for name in schema.EDGES:
        target.in_steps(f"MATCH ()-[x:{name}]->()", "DELETE x")
    for label in _LABELS:
        target.in_steps(f"MATCH (x:{label})", "DETACH DELETE x")

    with progress("Copying", sum(sizes.values())) as advance:

        def transfer(method: str, name: str, pages: Iterable[list[Row]], bulk: bool) -> None:
            rows = chain.from_iterable(pages)
            while step := list(islice(rows, min(target.bulk_rows, _STEP))):
                target.write(methodcaller(method, name, step), bulk=bulk)
                advance(len(step))

        for label in _LABELS:
            transfer("add_nodes", label, node_pages(source, label), bulk=True)
        for name, edge in schema.EDGES.items():
            bulk = edge.source == "Lemma" or target.suits_bulk()
            transfer("add_edges", name, edge_pages(source, name), bulk)
    if not sizes == _sizes(source) == _sizes(target):
        raise StoreError(f"{source.location}: it changed while it was copied. Copy it again.")
    last = source.read("MATCH (s:Store {id: 'bridgegraph'}) RETURN s.last_batch AS last").rows[0]
    finish = (
        f"MATCH {COPYING} DELETE s",
        "MATCH (s:Store {id: 'bridgegraph'}) SET s.last_batch = $last",
    )
    target.write(lambda tx: [tx.run(query, last) for query in finish])
    return sizes
