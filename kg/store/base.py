"""What the rest of bridgegraph may ask of an engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeVar

from cypher import guard, tokens
from kg.store.schema import EDGES, FORMAT, NODES
from kg.support.errors import QueryError, StoreError, check_format

if TYPE_CHECKING:
    import pyarrow as pa

T = TypeVar("T")
Row = dict[str, Any]
Parameters = Mapping[str, Any]
# Present in the target while a copy is under way, so that a broken one is never taken for whole.
COPYING = "(s:Store {id: 'copying'})"


@dataclass(frozen=True)
class Node:
    label: str
    properties: Row
    key: str  # the engine's own identifier, good for one result only


@dataclass(frozen=True)
class Edge:
    type: str
    properties: Row
    source: str  # the keys of its two nodes
    target: str


@dataclass(frozen=True)
class Walk:
    """A path through the graph."""

    nodes: list[Node]
    edges: list[Edge]


@dataclass(frozen=True)
class Table:
    """A query's result. Iterating gives one dict a row."""

    columns: list[str]
    rows: list[Row]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


class Transaction(ABC):
    def run(self, query: str, parameters: Parameters | None = None) -> Table:
        return self._run(query, used_parameters(query, parameters))

    @abstractmethod
    def _run(self, query: str, parameters: Row) -> Table: ...

    @abstractmethod
    def add_nodes(self, label: str, rows: Sequence[Row]) -> None:
        """Create nodes, whose ids must be new."""

    @abstractmethod
    def ensure_nodes(self, label: str, rows: Sequence[Row]) -> None:
        """Create those nodes that do not exist yet."""

    @abstractmethod
    def set_nodes(self, label: str, rows: Sequence[Row]) -> None:
        """Create the nodes, or overwrite every property of those that exist."""

    @abstractmethod
    def add_edges(self, edge_type: str, rows: Sequence[Row]) -> None:
        """Create edges. Each row names its two nodes' ids as `source` and `target`."""

    def add_edge_columns(self, edge_type: str, table: "pa.Table") -> None:
        """The same from columns: `source`, `target`, and the properties in the schema's order."""
        self.add_edges(edge_type, table.to_pylist())


class Store(ABC):
    engine: str
    location: str
    is_server: bool
    # How many rows one transaction should take in a bulk load.
    bulk_rows: int

    @abstractmethod
    def write(self, work: Callable[[Transaction], T], keep: bool = True, bulk: bool = False) -> T:
        """Run `work` in one transaction, perhaps more than once. Without `keep`, roll it back.

        A kept write may query what it adds only with `bulk`. Then a crash may lose what it adds,
        as a whole, and yet keep what it deletes or sets.
        """

    @abstractmethod
    def _read(self, query: str, parameters: Row, seconds: float | None, limit: int | None) -> Table:
        pass

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def exclusively(self, name: str) -> AbstractContextManager[object]:
        """Wait until no one else holds this name, and hold it across transactions."""

    def read(
        self,
        query: str,
        parameters: Parameters | None = None,
        *,
        seconds: float | None = None,
        limit: int | None = None,
    ) -> Table:
        """Run a query that can neither write nor reach a file, a URL or a procedure."""
        if reason := guard.why_not_read_only(query):
            raise QueryError(f"Not a read-only query: {reason}.")
        return self._read(query, used_parameters(query, parameters), seconds, limit)

    def count(self, pattern: str) -> int:
        return int(self.read(f"MATCH {pattern} RETURN count(*) AS n").rows[0]["n"])

    def suits_bulk(self) -> bool:
        """Whether documents can still be written in bulk within bounded memory."""
        return True

    def next_batch(self) -> int:
        """A batch number that no other writer has."""
        query = (
            "MATCH (s:Store {id: 'bridgegraph'}) SET s.last_batch = s.last_batch + 1 "
            "RETURN s.last_batch AS batch"
        )
        return int(self.write(lambda tx: tx.run(query)).rows[0]["batch"])

    def in_steps(self, selection: str, action: str, parameters: Parameters | None = None) -> None:
        """Apply an action to each `x` of a selection, which it must take out of that selection."""
        query = f"{selection} WITH x LIMIT {self.bulk_rows:d} {action} RETURN count(*) AS done"
        while self.write(lambda tx: tx.run(query, parameters)).rows[0]["done"]:
            pass

    def is_unfinished(self) -> bool:
        """Whether this is the target of a copy that has not come to its end."""
        return bool(self.count(COPYING))

    @abstractmethod
    def _contents(self) -> dict[str, set[str]]:
        """The labels and edge types in the database, each with its properties."""

    def beyond_schema(self) -> list[str]:
        """The labels, edge types and properties that users have added."""
        ours = NODES | {name: edge.properties for name, edge in EDGES.items()}
        found = self._contents()
        return sorted(
            [name for name in found if name not in ours]
            + [f"{name}.{p}" for name in found if name in ours for p in found[name] - {*ours[name]}]
        )

    def _has_format(self) -> bool:
        """Whether the store is set up. One from a later version is refused, untouched."""
        rows = self.read("MATCH (s:Store {id: 'bridgegraph'}) RETURN s.format AS format").rows
        if rows:
            check_format(self.location, rows[0]["format"], FORMAT, StoreError)
        return bool(rows)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


FRESH = {"id": "bridgegraph", "format": FORMAT, "last_batch": 0}


def used_parameters(query: str, given: Parameters | None) -> Row:
    """The parameters that the query names. Ladybug would answer a missing one with no rows."""
    given = given or {}
    names = tokens.parameters(query)
    if missing := sorted(names - set(given)):
        raise QueryError(f"No value for the parameter ${missing[0]}.")
    return {name: given[name] for name in names}
