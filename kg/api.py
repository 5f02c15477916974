"""The graph, for Python programs."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from kg import documents, loading
from kg.errors import StoreError
from kg.knowledge import LANGUAGES, bundled
from kg.loading import Loaded
from kg.store import Store, Table, open_store

PathLike = str | os.PathLike[str]


class Graph:
    """A store of knowledge, documents and links.

    `db` is the path of an embedded store or the URI of a Neo4j server. It defaults to `KG_DB`,
    then to a file in the user's data folder. Close the graph, or use it in a `with` block: an
    embedded store is locked against other processes while it is open.
    """

    def __init__(self, db: PathLike | None = None) -> None:
        self._open: Store | None = open_store(db)

    @property
    def _store(self) -> Store:
        if self._open is None:
            raise StoreError("This graph has been closed.")
        return self._open

    def load(self, folder: PathLike | None = None, *, language: str | None = None) -> list[Loaded]:
        """Load a knowledge folder, or else the bundled knowledge of one language or of both."""
        folders = (
            [Path(folder)] if folder else [bundled(c) for c in LANGUAGES if language in (None, c)]
        )
        return [loading.load(self._store, path, language) for path in folders]

    def status(self) -> dict[str, Any]:
        """What is stored, as `kg status --format json` prints it."""
        return documents.status(self._store)

    def documents(self) -> list[str]:
        """The ids of the stored documents."""
        return documents.document_ids(self._store)

    def remove(self, ids: str | Iterable[str]) -> int:
        """Drop documents with their markables and links, and return how many."""
        return documents.remove(self._store, [ids] if isinstance(ids, str) else list(ids))

    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> Table:
        """Run Cypher, which may change the graph only with `write`."""
        if write:
            return self._store.write(lambda tx: tx.run(cypher, parameters))
        return self._store.read(cypher, parameters)

    def close(self) -> None:
        store, self._open = self._open, None
        if store is not None:
            store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
