"""What the rest of bridgegraph may ask of an engine."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeVar

from cypher import guard, tokens
from kg.store.schema import ADDED, of_format
from kg.support.errors import QueryError
from kg.support.formats import STORE

if TYPE_CHECKING:
    import pyarrow as pa

log = logging.getLogger("bridgegraph")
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


Run = Callable[[str, Parameters], Table]  # a store's `read`, or a transaction's `run`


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
        """Create the nodes, or overwrite the schema's properties of those that exist."""

    @abstractmethod
    def add_edges(self, edge_type: str, rows: Sequence[Row]) -> None:
        """Create edges. Each row names its two nodes' ids as `source` and `target`."""

    def add_edge_columns(self, edge_type: str, table: "pa.Table") -> None:
        """The same from columns: `source`, `target`, and the properties in the schema's order."""
        self.add_edges(edge_type, table.to_pylist())


@dataclass(frozen=True)
class NewBatch:
    """What an engine needs to know to choose its way of storing documents."""

    ids: Sequence[str]
    number: int
    markables: int  # how many it has
    is_queried: bool = False  # rules will run on its rows before they are committed


class CannotQueryNewRows(Exception):  # noqa: N818
    """This batch can be queried in a trial, or be stored, but not both at once."""


class Store(ABC):
    """Opening and reading change nothing. The first write sets the store up, or migrates it."""

    engine: str
    location: str
    # Where other processes can open it at the same time, if they can.
    shared_address: str | None = None
    rows_at_once: int  # how many one step of a large write should take
    max_id_bytes: int | None = None  # of a document's id, where the engine has a limit
    _format = 0

    @property
    def commits(self) -> int:
        """Rises before and after each commit of an engine that has a `side_reader`."""
        return 0

    @property
    def format(self) -> int:
        """0 if nothing is set up. One from a later release is refused, untouched."""
        if self._format < STORE.current:  # another process may have migrated it meanwhile
            stated = self._stated_format()
            self._format = STORE.check(self.location, stated[0]) if stated else 0
        return self._format

    @abstractmethod
    def _stated_format(self) -> list[object]:
        """The `format` of the store's own node, if there is such a node."""

    @abstractmethod
    def advance_format(self, number: int) -> None:
        """Add what the schema has gained up to this format, and then record the number."""

    def back_up(self) -> str | None:
        """Copy the store before a migration, if the engine can, and say where to."""
        return None

    def prepare(self) -> None:
        """Make the store ready for writing: set it up, or migrate it.

        A migration is one step, however old the store. A kill at any point leaves the old format.
        """
        stated = self.format
        if stated == STORE.current:
            return
        if stated:
            if backup := self.back_up():
                notice = "Copied %s to %s, which earlier releases can open"
                log.warning(notice, self.location, backup)
            gains = "; ".join(added.purpose for number, added in ADDED.items() if number > stated)
            notice = "Migrating %s to format %d, which has room for %s"
            log.warning(notice, self.location, STORE.current, gains)
        self.advance_format(STORE.current)

    def write(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in one transaction, perhaps more than once. It may not query what it adds."""
        self.prepare()
        return self._write(work)

    @abstractmethod
    def _write(self, work: Callable[[Transaction], T]) -> T: ...

    @abstractmethod
    def trial(self, work: Callable[[Transaction], T], markables: int | None = None) -> T:
        """Run `work`, which may query what it adds, and keep nothing. It migrates nothing.

        An engine may have a quicker way for a `TRIAL_BATCH` of few `markables`.
        """

    def write_batch(self, batch: NewBatch, work: Callable[[Transaction], T]) -> T:
        """Store documents with what is decided about them, whole or not at all.

        If the batch `is_queried`, this may raise `CannotQueryNewRows`, with nothing stored.
        """
        return self.write(work)

    def write_many(self, steps: Iterable[Callable[[Transaction], object]]) -> None:
        """Add many rows in the quickest way. A crash may keep some of the steps."""
        for step in steps:
            self.write(step)

    def import_edges(self, edge_type: str, rows: Sequence[Row]) -> None:
        self.write_many([lambda tx: tx.add_edges(edge_type, rows)])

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
            raise QueryError(guard.misspelt_opening(query) or f"Not a read-only query: {reason}.")
        return self._read(query, used_parameters(query, parameters), seconds, limit)

    def count(self, pattern: str) -> int:
        return int(self.read(f"MATCH {pattern} RETURN count(*) AS n").rows[0]["n"])

    def next_batch(self) -> int:
        """A batch number that no other writer has."""
        return int(self.write(lambda tx: tx.run(NEXT_BATCH)).rows[0]["batch"])

    def in_steps(self, selection: str, action: str, parameters: Parameters | None = None) -> None:
        """Apply an action to each `x` of a selection, which it must take out of that selection."""
        query = f"{selection} WITH x LIMIT {self.rows_at_once:d} {action} RETURN count(*) AS done"
        while self.write(lambda tx: tx.run(query, parameters)).rows[0]["done"]:
            pass

    def is_unfinished(self) -> bool:
        """Whether this is the target of a copy that has not come to its end."""
        return bool(self.format and self.count(COPYING))

    @abstractmethod
    def _contents(self) -> dict[str, set[str]]:
        """The labels and edge types in the database, each with its properties."""

    def beyond_schema(self) -> list[str]:
        """The labels, edge types and properties that users have added."""
        ours, added = of_format(self.format).properties, []
        for name, properties in self._contents().items():
            if name in ours:
                added += [f"{name}.{key}" for key in properties if key not in ours[name]]
            else:
                added.append(name)
        return sorted(added)

    def side_reader(self) -> Callable[[], "Store"] | None:
        """A way for another process to read this store while it is open here, if there is one."""
        return None

    def release(self) -> None:  # noqa: B027
        """Let other processes have the store until it is next used here."""

    def is_someone_elses(self) -> bool:
        """Whether this database is in use, and bridgegraph has never written to it."""
        return not self.format and bool(self.read("MATCH (n) RETURN 1 LIMIT 1").rows)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


STATED_FORMAT = "MATCH (s:Store {id: 'bridgegraph'}) RETURN s.format AS format"
SET_FORMAT = (
    "MERGE (s:Store {id: 'bridgegraph'}) ON CREATE SET s.last_batch = 0, s.format = $format "
    "ON MATCH SET s.format = CASE WHEN s.format > $format THEN s.format ELSE $format END"
)
NEXT_BATCH = (
    "MATCH (s:Store {id: 'bridgegraph'}) SET s.last_batch = s.last_batch + 1 "
    "RETURN s.last_batch AS batch"
)
TRIAL_BATCH = -2  # for documents that are never committed


def used_parameters(query: str, given: Parameters | None) -> Row:
    """The parameters that the query names. Ladybug would answer a missing one with no rows."""
    given = given or {}
    names = tokens.parameters(query)
    if missing := sorted(names - set(given)):
        raise QueryError(f"No value for the parameter ${missing[0]}.")
    return {name: given[name] for name in names}
