"""One interface to two graph databases. Nothing outside this package knows which is in use."""

import os

from kg.store.base import Edge, Node, Row, Store, Table, Transaction, Walk
from kg.support.errors import StoreError
from kg.support.paths import PathLike, default_db

__all__ = ["Edge", "Node", "Row", "Store", "Table", "Transaction", "Walk", "open_store"]

ENGINE_MODULES = ("kg.store.ladybug.store", "kg.store.neo4j.store")  # slow to import
_SCHEMES = {name + tls for name in ("bolt", "neo4j") for tls in ("", "+s", "+ssc")}


def open_store(db: PathLike | None = None) -> Store:
    """Open the embedded store at a path, or Neo4j at a URI; either is set up if it is new."""
    location = os.fspath(db) if db else default_db()
    scheme, separator, _ = location.partition("://")
    if not separator:
        from kg.store.ladybug.store import LadybugStore

        return LadybugStore.at(location)
    if scheme not in _SCHEMES:
        raise StoreError(f"{scheme}:// is not a store. Give a path, or a bolt:// or neo4j:// URI.")
    from kg.store.neo4j.store import Neo4jStore

    return Neo4jStore(location)
