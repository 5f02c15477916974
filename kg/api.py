"""The graph, for Python programs."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kg import export
from kg.knowledge import loading
from kg.knowledge.concepts.contents import Options
from kg.knowledge.concepts.formats import unpacked_name
from kg.knowledge.concepts.loading import load_source
from kg.knowledge.folder import bundled
from kg.knowledge.loading import Loaded
from kg.languages import LANGUAGES
from kg.outputs import Protected
from kg.query.named import find_query
from kg.store import Store, Table, concepts, documents, open_store, store_files
from kg.store.copying import copy
from kg.store.reading import Selection, StoredDocument, read_documents
from kg.support.errors import InputError, StoreError
from kg.support.files import writing
from kg.support.paths import PathLike, as_list

if TYPE_CHECKING:
    import networkx

log = logging.getLogger("bridgegraph")


class Graph:
    """A store of knowledge, documents and links.

    `db` is the path of an embedded store or the URI of a Neo4j server. It defaults to `KG_DB`,
    then to a file in the user's data folder. Close the graph, or use it in a `with` block: an
    embedded store is locked against other processes while it is open.
    """

    def __init__(self, db: PathLike | None = None) -> None:
        self._open: Store | None = open_store(db)
        if self._store.is_unfinished():
            location = self._store.location
            self.close()
            raise StoreError(
                f"{location}: a copy to this store did not finish. Run `kg copy` again."
            )

    @property
    def _store(self) -> Store:
        if self._open is None:
            raise StoreError("This graph has been closed.")
        return self._open

    def load(
        self,
        folder: PathLike | None = None,
        *,
        language: str | None = None,
        name: str | None = None,
        columns: Mapping[str, str] | None = None,
        part_of: Collection[str] = (),
        has_part: Collection[str] = (),
    ) -> list[Loaded]:
        """Load a knowledge folder or a file of concepts, or else the bundled knowledge.

        The arguments are the options of `kg load`. All but `language` are for a file.
        """
        if language not in (None, *LANGUAGES):
            raise InputError(f"The languages are {' and '.join(LANGUAGES)}, not {language!r}.")
        if folder and not Path(folder).is_dir() and (Path(folder).exists() or Path(folder).suffix):
            path = Path(folder)
            options = Options(
                name=unpacked_name(path).stem if name is None else name,
                columns={role: str(column) for role, column in (columns or {}).items()},
                part_of=as_list(part_of),
                has_part=as_list(has_part),
            )
            return [load_source(self._store, path, options, language)]
        if name or columns or part_of or has_part:
            raise InputError(
                "--name, --column, --part-of and --has-part are for a file of concepts."
            )
        folders = (
            [Path(folder)] if folder else [bundled(c) for c in LANGUAGES if language in (None, c)]
        )
        return [loading.load(self._store, path, language) for path in folders]

    def unload(self, name: str) -> dict[str, Any]:
        """Take out a source of concepts, and return it as `status` listed it."""
        return concepts.unload(self._store, name)

    def status(self) -> dict[str, Any]:
        """What is stored, as `kg status --format json` prints it."""
        return documents.status(self._store)

    def documents(self) -> list[str]:
        """The ids of the stored documents."""
        return documents.document_ids(self._store)

    def remove(self, ids: str | Iterable[str], *, with_decisions: bool = False) -> int:
        """Drop documents and return how many. Reviewed ones go only `with_decisions`."""
        return documents.remove(self._store, as_list(ids), with_decisions)

    def query(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> Table:
        """Run Cypher, or a named query. It may change the graph only with `write`."""
        query = find_query(cypher)
        values = query.bind(parameters)
        if write:
            return self._store.write(lambda tx: tx.run(query.text, values))
        return self._store.read(query.text, values)

    def to_networkx(
        self,
        *,
        documents: Collection[str] = (),
        rules: Collection[str] = (),
        min_confidence: float = 0.0,
        entities: bool = False,
    ) -> "networkx.DiGraph":
        """The links between markables or, with `entities`, the relations between entities."""
        from kg.export.network import entity_graph, link_graph

        return (entity_graph if entities else link_graph)(
            self._selected(documents, rules, min_confidence)
        )

    def export(
        self,
        target: PathLike | None = None,
        format: str = "turtle",
        *,
        base: str = export.BASE,
        documents: Collection[str] = (),
        rules: Collection[str] = (),
        min_confidence: float = 0.0,
        knowledge: bool = False,
        entities: bool = False,
    ) -> None:
        """Write the links to a file, or to standard output, as `kg export` does."""
        if format not in export.FORMATS or (knowledge and format == "graphml"):
            raise InputError(
                f"The formats are {', '.join(export.FORMATS)}; knowledge goes only with RDF."
            )
        Protected(self._store.location).check(target)
        stored = self._selected(documents, rules, min_confidence)
        with writing(Path(target) if target else None) as stream:
            if format == "graphml":
                from kg.export import network

                build = network.entity_graph if entities else network.link_graph
                network.write_graphml(build(stored), stream)
                return
            from kg.export import rdf

            names = rdf.Names(base)
            triples = chain.from_iterable(
                rdf.document_triples(self._store, d, names) for d in stored
            )
            more = rdf.knowledge_triples(self._store, names) if knowledge else ()
            rdf.write_rdf(chain(triples, more), format, stream)

    def _selected(
        self, ids: Collection[str], rules: Collection[str], min_confidence: float
    ) -> Iterator[StoredDocument]:
        if not 0 <= min_confidence <= 1:
            raise InputError(
                f"min_confidence must be a number from 0 to 1, not {min_confidence!r}."
            )
        if not self._store.count(documents.OURS):
            log.warning("%s holds no documents; `resolve` stores some.", self._store.location)
        return read_documents(self._store, Selection(as_list(ids), as_list(rules), min_confidence))

    def copy_to(self, db: PathLike) -> dict[str, int]:
        """Copy everything into a new store, and return the number of nodes and edges by name."""
        source_files, target_files = store_files(self._store.location), store_files(db)
        if target_files != source_files:
            for path in target_files:
                if role := Protected(self._store.location).own_role(path):
                    raise InputError(f"{path}: this is {role}; copy to a new store")
        with open_store(db) as target:
            return copy(self._store, target)

    def close(self) -> None:
        store, self._open = self._open, None
        if store is not None:
            store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def store_of(graph: Graph) -> Store:
    """For bridgegraph's own modules; the store is no part of the public API."""
    return graph._store
