"""The embedded store: one Ladybug file."""

import logging
import os
import shutil
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

import ladybug
import pyarrow as pa
from filelock import FileLock, Timeout

from cypher.tokens import with_integer
from kg.errors import QueryError, StoreError
from kg.store import schema
from kg.store.base import FRESH, Edge, Node, Row, Store, T, Table, Transaction, Walk

log = logging.getLogger("bridgegraph")

# The engine's default, a mapping of 8 TB, fails wherever address space is limited.
MAX_SIZES = (1 << 40, 1 << 34, 1 << 30)
POOL_GROWTH = 8  # for the second try of a write that has used up the pool
MIN_FREE = 8 << 20  # bytes on disk
_FULL = "no space left on the disk. What was stored before is safe; make room and run this again."
_DAMAGED = "this file is damaged, or is no store. Use a backup, or another --db"
_ARROW = {
    schema.TEXT: pa.string(),
    schema.INTEGER: pa.int64(),
    schema.REAL: pa.float64(),
    schema.FLAG: pa.bool_(),
    schema.TEXTS: pa.list_(pa.string()),
}


class _OutOfPool(StoreError):  # noqa: N818
    pass


class LadybugTransaction(Transaction):
    def __init__(self, connection: ladybug.Connection, location: str) -> None:
        self.connection = connection
        self.location = location

    def _run(self, query: str, parameters: Row, limit: int | None = None) -> Table:
        # Only a literal lets the engine skip the blocks of other batches.
        if type(parameters.get("batch")) is int:
            query = with_integer(query, "batch", parameters.pop("batch"))
        try:
            results = self.connection.execute(query, parameters)
            with results[-1] if isinstance(results, list) else results as result:
                columns = result.get_column_names()
                rows = result.get_all() if limit is None else result.get_n(limit)
        except (RuntimeError, IndexError, ValueError, OverflowError) as error:
            failure = _failure(error, self.location)
        else:
            return Table(columns, [dict(zip(columns, map(_value, r), strict=True)) for r in rows])
        # Raised out here, as the engine's traceback would keep the database open after `close`.
        raise failure

    def add_nodes(self, label: str, rows: Sequence[Row]) -> None:
        self._copy(label, schema.NODES[label], rows)

    def ensure_nodes(self, label: str, rows: Sequence[Row]) -> None:
        present = self._present(label, rows)
        self.add_nodes(label, [row for row in rows if row["id"] not in present])

    def set_nodes(self, label: str, rows: Sequence[Row]) -> None:
        present = self._present(label, rows)
        if present:
            properties = schema.NODES[label]
            assignments = ", ".join(f"n.{name} = {name}" for name in properties if name != "id")
            table = _arrow(properties, [row for row in rows if row["id"] in present])
            query = f"LOAD FROM $rows MATCH (n:{label}) WHERE n.id = id SET {assignments}"
            self._run(query, {"rows": table})
        self.add_nodes(label, [row for row in rows if row["id"] not in present])

    def add_edges(self, edge_type: str, rows: Sequence[Row]) -> None:
        ends = {"source": schema.TEXT, "target": schema.TEXT}
        self._copy(edge_type, ends | schema.EDGES[edge_type].properties, rows)

    def add_edge_columns(self, edge_type: str, table: pa.Table) -> None:
        self._run(f"COPY {edge_type} FROM $rows", {"rows": table.combine_chunks()})

    def _present(self, label: str, rows: Sequence[Row]) -> set[str]:
        if not rows:
            return set()
        query = f"LOAD FROM $rows MATCH (n:{label}) WHERE n.id = id RETURN n.id AS found"
        ids = _arrow({"id": schema.TEXT}, rows)
        return {row["found"] for row in self._run(query, {"rows": ids})}

    def _copy(self, table: str, properties: dict[str, str], rows: Sequence[Row]) -> None:
        if rows:
            self._run(f"COPY {table} FROM $rows", {"rows": _arrow(properties, rows)})


class LadybugStore(Store):
    engine = "ladybug"
    is_server = False
    bulk_rows = 2_000_000
    _shared: ClassVar[dict[Path, "LadybugStore"]] = {}
    _sharing: ClassVar = threading.RLock()

    @classmethod
    def at(cls, location: str) -> "LadybugStore":
        """The users within one process share a store, or they would wait for each other."""
        path = Path(location).expanduser().resolve()
        with cls._sharing:
            if path in cls._shared:
                cls._shared[path]._users += 1
            else:
                cls._shared[path] = cls(path)
            return cls._shared[path]

    def __init__(self, path: Path) -> None:
        self.path = path
        self.location = str(path)
        self._users = 1
        self._turn = threading.RLock()  # the engine refuses a second writer, rather than wait
        self._database: ladybug.Database | None = None
        if self.path.is_dir():
            raise StoreError(f"{self.path}: a store is a file, and this is a folder")
        # The engine refuses a second writer but lets in a reader, which then fails.
        self._lock = FileLock(f"{self.path}.lock", thread_local=False)
        try:
            self._acquire()
            self._set_up()
        except BaseException:
            self.close()
            raise

    def _acquire(self) -> None:
        seconds = _setting("KG_WAIT", 60)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire(timeout=min(seconds, 2))
            except Timeout:
                if seconds > 2:
                    log.warning("Waiting for another command that is using %s", self.path)
                self._lock.acquire(timeout=max(seconds - 2, 0))
        except Timeout as error:
            raise StoreError(
                f"{self.path}: another command is using this store. Try again when it has "
                "finished, or use Neo4j to work in parallel."
            ) from error
        except OSError as error:
            raise StoreError(f"{self.path}: cannot open the store ({error.strerror})") from error

    def _set_up(self) -> None:
        with self._transaction() as tx:
            tables = {row["name"] for row in tx.run("CALL show_tables() RETURN name")}
        if not tables:
            self.write(_create_tables)
        elif "Store" not in tables or not self._has_format():
            raise StoreError(f"{self.path}: this Ladybug database is not a bridgegraph store")

    def _open(self, growth: int = 1) -> ladybug.Database:
        pool = growth * _setting("KG_MEMORY_MB", 512) << 20
        for size in MAX_SIZES:
            try:
                return ladybug.Database(
                    self.path,
                    buffer_pool_size=pool,
                    max_db_size=size,
                    # A log that a crash cut short ends in a transaction that never committed.
                    throw_on_wal_replay_failure=False,
                )
            except Exception as error:  # each of the engine's C++ errors has its own class here
                failure = error
                if "mmap" not in str(error).lower():
                    break
        is_outside = str(failure).startswith(("IO exception", "Buffer manager"))
        cause = "cannot open the store" if is_outside else _DAMAGED
        raise StoreError(f"{self.path}: {cause} ({failure})") from failure

    @contextmanager
    def _transaction(
        self, writes: bool = False, keep: bool = False
    ) -> Iterator[LadybugTransaction]:
        if self._database is None:
            if not self._lock.is_locked:
                raise StoreError(f"{self.path}: the store was closed")
            self._database = self._open()
        # A connection that is kept holds on to the memory of every batch it has seen.
        tx = LadybugTransaction(ladybug.Connection(self._database), self.location)
        is_sound = not writes
        try:
            tx.run("BEGIN TRANSACTION" if writes else "BEGIN TRANSACTION READ ONLY")
            yield tx
            if keep:
                # The engine aborts the process if it cannot write its log.
                if shutil.disk_usage(self.path.parent).free < MIN_FREE:
                    raise StoreError(f"{self.path}: {_FULL}")
                tx.run("COMMIT")
                is_sound = True
        except BaseException as error:
            is_sound = is_sound and isinstance(error, QueryError)
            if isinstance(error, KeyboardInterrupt):
                traceback.clear_frames(error.__traceback__)  # they too would keep it open
            raise
        finally:
            with suppress(StoreError):  # a failed statement has rolled back already
                tx.run("ROLLBACK")
            # Rolling back a COPY can leave the key index wrong in memory, and a checkpoint would
            # then never end. So the engine starts again from the file, as it would after a crash.
            # It needs the same when its pool or its disk has run out.
            if not is_sound:
                with suppress(StoreError):
                    tx.run("CALL force_checkpoint_on_close=false")
            tx.connection.close()
            if not is_sound:
                self._disconnect()

    def write(self, work: Callable[[Transaction], T], keep: bool = True) -> T:
        with self._turn:
            with suppress(_OutOfPool), self._transaction(writes=True, keep=keep) as tx:
                return work(tx)
            # A book, or very large knowledge. The larger pool would fill up, so it is not kept.
            self._database = self._open(POOL_GROWTH)
            try:
                with self._transaction(writes=True, keep=keep) as tx:
                    return work(tx)
            finally:
                self._disconnect()

    def exclusively(self, name: str) -> AbstractContextManager[object]:
        return self._turn

    def _read(self, query: str, parameters: Row, seconds: float | None, limit: int | None) -> Table:
        with self._turn, self._transaction() as tx:
            if seconds:
                tx.connection.set_query_timeout(int(seconds * 1000))
            return tx._run(query, parameters, limit)

    def _contents(self) -> dict[str, set[str]]:
        with self._turn, self._transaction() as tx:
            names = [row["name"] for row in tx.run("CALL show_tables() RETURN name")]
            return {
                name: {row["name"] for row in tx.run(f"CALL table_info('{name}') RETURN name")}
                if name in schema.NODES or name in schema.EDGES
                else set()
                for name in names
            }

    def _disconnect(self) -> None:
        database, self._database = self._database, None
        if database is not None:
            database.close()

    def close(self) -> None:
        with self._sharing:
            self._users -= 1
            if self._users == 0:
                self._shared.pop(self.path, None)
                try:
                    self._disconnect()
                finally:
                    self._lock.release()


def _failure(error: Exception, location: str) -> StoreError:
    message = str(error).strip()
    if message.startswith("Buffer manager"):
        return _OutOfPool(f"{location}: out of memory. Raise KG_MEMORY_MB (default 512).")
    if isinstance(error, UnicodeDecodeError):
        return StoreError(f"{location}: {_DAMAGED}")
    if "No space left" in message:
        return StoreError(f"{location}: {_FULL}")
    if message.startswith(("IO exception", "Storage exception")) or "checkpoint" in message:
        return StoreError(f"{location}: {message}")
    return QueryError("The query ran out of time." if message == "Interrupted." else message)


def _setting(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal():
        raise StoreError(f"{name} must be a whole number, not {value!r}")
    return int(value)


def _create_tables(tx: Transaction) -> None:
    def declared(properties: dict[str, str]) -> list[str]:
        return [f"{name} {kind}" for name, kind in properties.items()]

    for label, properties in schema.NODES.items():
        tx.run(f"CREATE NODE TABLE {label}({', '.join(declared(properties))}, PRIMARY KEY(id))")
    for name, edge in schema.EDGES.items():
        parts = [f"FROM {edge.source} TO {edge.target}", *declared(edge.properties)]
        tx.run(f"CREATE REL TABLE {name}({', '.join(parts)})")
    tx.run("CREATE (:Store {id: $id, format: $format, last_batch: $last_batch})", FRESH)


def _arrow(properties: dict[str, str], rows: Sequence[Row]) -> pa.Table:
    fields = pa.schema([(name, _ARROW[kind]) for name, kind in properties.items()])
    return pa.Table.from_pylist(list(rows), schema=fields)


def _value(value: Any) -> Any:
    if isinstance(value, list):
        return [_value(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "_NODES" in value:
        return Walk(_value(value["_NODES"]), _value(value["_RELS"]))
    if "_LABEL" not in value:
        return {name: _value(item) for name, item in value.items()}
    properties = {k: v for k, v in sorted(value.items()) if k[0] != "_" and v is not None}
    if "_SRC" in value:
        return Edge(value["_LABEL"], properties, _key(value["_SRC"]), _key(value["_DST"]))
    return Node(value["_LABEL"], properties, _key(value["_ID"]))


def _key(internal: dict[str, int]) -> str:
    return f"{internal['table']}:{internal['offset']}"
