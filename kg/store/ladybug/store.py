"""The embedded store: one Ladybug file."""

import logging
import os
import shutil
import tempfile
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import ladybug
from filelock import FileLock, Timeout

from kg.store import schema
from kg.store.base import (
    NEXT_BATCH,
    SET_FORMAT,
    STATED_FORMAT,
    TRIAL_BATCH,
    A,
    BatchWork,
    Row,
    Store,
    T,
    Table,
    Transaction,
    all_stages,
)
from kg.store.documents import DECISION_COUNTS, STORED
from kg.store.knowledge import RECORDS
from kg.store.ladybug import files, tables
from kg.store.ladybug.quick import MAX_MARKABLES, NotQuickly, QuickTransaction
from kg.store.ladybug.transaction import (
    DAMAGED,
    FULL,
    BulkTransaction,
    LadybugTransaction,
    OutOfPool,
    TrialTransaction,
)
from kg.store.waiting import PATIENCE, StoreBusy, Turn, waiting_at_most
from kg.support.errors import QueryError, StoreError
from kg.support.formats import STORE
from kg.support.memory import release_freed

log = logging.getLogger("bridgegraph")

# The engine's default, a mapping of 8 TB, fails wherever address space is limited.
MAX_SIZES = (1 << 40, 1 << 34, 1 << 30)
POOL_GROWTH = 8  # for the second try of a write that has used up the pool
MIN_FREE = 8 << 20  # bytes on disk
# A COPY of edges takes memory for each block of nodes in the store: 60 MB a block for documents.
BULK_MARKABLES = 3 * 131_072
# An open engine keeps some memory of all that it has done, so it is reopened after so much.
MAX_NODES, MAX_QUICK_USES = 40_000, 1_500
_IN_EVERY_CALL = (RECORDS, DECISION_COUNTS)
LOG_GROWTH = 5  # rows take up to this many times their size in the log


class LadybugStore(Store):
    engine = "ladybug"
    rows_at_once = 2_000_000
    _shared: ClassVar[dict[Path, "LadybugStore"]] = {}
    _sharing: ClassVar = Turn()
    _quick: QuickTransaction | None = None
    _nodes = 0  # written since the engine was opened
    _is_behind = False  # the log has commits that the file lacks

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
        self._turn = Turn()  # the engine refuses a second writer, rather than wait
        self._database: ladybug.Database | None = None
        if self.path.is_dir():
            raise StoreError(f"{self.path}: a store is a file, and this is a folder")
        # The engine refuses a second writer but lets in a reader, which then fails.
        self._lock = FileLock(f"{self.path}.lock", thread_local=False)
        self._has_committed = self._has_stored = False
        try:
            _ = self.format  # refuses a damaged or later store at once
        except BaseException:
            self.close()
            raise

    def _acquire(self) -> None:
        seconds = PATIENCE.get() or _setting("KG_WAIT", 60)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire(timeout=min(seconds, 2))
            except Timeout:
                if seconds > 2:
                    log.warning("Waiting for another command that is using %s", self.path)
                self._lock.acquire(timeout=max(seconds - 2, 0))
        except Timeout as error:
            raise StoreBusy(
                f"{self.path}: another command is using this store. Try again when it has "
                "finished, or use Neo4j to work in parallel."
            ) from error
        except OSError as error:
            raise StoreError(f"{self.path}: cannot open the store ({error.strerror})") from error

    def _attach(self, create: bool = False) -> None:
        """Take the file, once there is one."""
        if not self._users:
            raise StoreError(f"{self.path}: the store was closed")
        if not self._lock.is_locked and (create or _is_in_use(self.path)):
            self._disconnect()
            self._acquire()

    def _stated_format(self) -> list[object]:
        with self._turn:
            self._attach()
            if not self._lock.is_locked:
                return []
            if self._format:  # no one else can change it while the lock is held
                return [self._format]
            with self._transaction() as tx:
                names = {row["name"] for row in tx.run("CALL show_tables() RETURN name")}
                found = [row["format"] for row in tx.run(STATED_FORMAT)] if "Store" in names else []
        if names and not found:
            raise StoreError(f"{self.path}: this Ladybug database is not a bridgegraph store")
        return found

    def prepare(self) -> None:
        with self._turn:
            self._attach(create=True)
            super().prepare()

    def back_up(self) -> str:
        if Path(f"{self.path}.wal").exists():  # the copy must hold what only the log has
            self._check_room(MIN_FREE)
            with self._transaction() as tx:
                tx.run("COMMIT")
                tx.run("CHECKPOINT")
        self._disconnect()
        return str(files.back_up(self.path, f"format-{self.format}"))

    def advance_format(self, number: int) -> None:
        old = self.format

        def work(tx: Transaction) -> list[str]:
            renamed = tables.extend(tx, old, number)
            tx.run(SET_FORMAT, {"format": number})
            return renamed

        for change in self._write(work):
            log.warning("Renamed your own %s, as bridgegraph now uses that name", change)
        self._format = number
        self._disconnect()

    def _database_at(self, **settings: Any) -> ladybug.Database:
        # Until its first write, a new store is an empty one in memory.
        return ladybug.Database(self.path if self._lock.is_locked else ":memory:", **settings)

    def _open(self, growth: int = 1) -> ladybug.Database:
        pool = growth * _setting("KG_MEMORY_MB", 512) << 20
        for size in MAX_SIZES:
            try:
                return self._database_at(
                    buffer_pool_size=pool,
                    max_db_size=size,
                    # A log that a crash cut short ends in a transaction that never committed.
                    throw_on_wal_replay_failure=False,
                )
            except Exception as error:  # each of the engine's C++ errors has its own class here
                failure = error
                if "mmap" not in str(error).lower():
                    break
        if "does not match the current database" in str(failure):
            raise StoreError(f"{self.path}.wal: this log is of another store; move it away")
        is_outside = str(failure).startswith(("IO exception", "Buffer manager"))
        cause = "cannot open the store" if is_outside else DAMAGED
        raise StoreError(f"{self.path}: {cause} ({failure})") from failure

    @contextmanager
    def _transaction(
        self, writes: bool = False, keep: bool = False, bulk: bool = False, quick: int | None = None
    ) -> Iterator[LadybugTransaction]:
        """`quick` is the number of a batch that goes the quick way."""
        self._attach()
        if self._database is None:
            self._database = self._open()
        tx = self._new_transaction(self._database, writes, keep, bulk, quick)
        is_sound, is_quick = not writes, quick is not None
        try:
            tx.run("BEGIN TRANSACTION" if writes else "BEGIN TRANSACTION READ ONLY")
            yield tx
            is_sound = is_sound or (is_quick and not keep)
            if keep:
                self.commits += 1
                self._check_room(MIN_FREE + LOG_GROWTH * tx.logged)
                tx.run("COMMIT")
                self._has_committed = True
                self._is_behind = is_quick
                if tx.logged and not (bulk or is_quick):  # or each rollback would replay it all
                    tx.run("CHECKPOINT")
                self._nodes += tx.nodes * (not is_quick)
                is_sound = True
                self.commits += 1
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
            if not is_quick:  # a connection holds on to the memory of every batch it has seen
                tx.connection.close()
            self._has_committed = self._has_committed and is_sound
            is_worn = self._nodes > MAX_NODES or (self._quick and self._quick.uses > MAX_QUICK_USES)
            if not is_sound or is_worn:
                self._disconnect()

    def _new_transaction(
        self, database: ladybug.Database, writes: bool, keep: bool, bulk: bool, quick: int | None
    ) -> LadybugTransaction:
        if quick is not None:
            self._quick = self._quick or QuickTransaction(database, self.location)
            self._quick.reset(quick)
            return self._quick
        if writes:  # it may change the tables that the kept plans are for
            self._drop_plans()
            self._catch_up()
        kind = TrialTransaction if not keep else BulkTransaction if bulk else LadybugTransaction
        return kind(ladybug.Connection(database), self.location)

    def _drop_plans(self) -> None:
        quick, self._quick = self._quick, None
        if quick:
            quick.plans.clear()
            quick.connection.close()

    def _catch_up(self) -> None:
        if self._is_behind and self._database is not None:
            self._check_room(MIN_FREE)
            with ladybug.Connection(self._database) as connection:
                LadybugTransaction(connection, self.location).run("CHECKPOINT")
        self._is_behind = False

    def _check_room(self, size: int) -> None:
        """The engine aborts the process if it cannot write its log."""
        try:
            if shutil.disk_usage(self.path.parent).free < size:
                raise StoreError(f"{self.path}: {FULL}")
            with tempfile.TemporaryFile(dir=self.path.parent) as probe:
                probe.truncate(size)  # fails under a limit on the size of files
        except OSError as error:
            raise StoreError(f"{self.path}: cannot write the store ({error.strerror})") from error

    def _write(self, work: Callable[[Transaction], T], keep: bool = True, bulk: bool = False) -> T:
        with self._turn:
            with suppress(OutOfPool), self._transaction(True, keep, bulk) as tx:
                return work(tx)
            # A book, or very large knowledge. The larger pool would fill up, so it is not kept.
            self._database = self._open(POOL_GROWTH)
            try:
                with self._transaction(True, keep, bulk) as tx:
                    return work(tx)
            finally:
                self._disconnect()

    def next_batch(self) -> int:
        with self._turn:
            self.prepare()
            with self._transaction(writes=True, keep=True, quick=TRIAL_BATCH) as tx:
                return int(tx.run(NEXT_BATCH).rows[0]["batch"])

    def trial(self, work: Callable[[Transaction], T], markables: int | None = None) -> T:
        def in_current_format(tx: Transaction) -> T:
            tables.extend(tx, found, STORE.current)
            return work(tx)

        with self._turn:
            found = self.format
            if found == STORE.current and markables is not None and markables <= MAX_MARKABLES:
                with (
                    suppress(NotQuickly, OutOfPool),
                    self._transaction(writes=True, quick=TRIAL_BATCH) as tx,
                ):
                    return work(tx)
            return self._write(work if found == STORE.current else in_current_format, keep=False)

    def write_batch(self, work: BatchWork[A, T]) -> T:
        with self._turn:
            self.prepare()
            if work.markables <= MAX_MARKABLES:
                with suppress(NotQuickly, OutOfPool):
                    return self._write_quickly(work)
            release_freed()  # or what the parser has freed would add to the engine's peak
            may_go_in_bulk = self._has_stored and self._suits_bulk()
            bulk = may_go_in_bulk and not self.read(STORED, {"ids": list(work.ids)}).rows
            if bulk and not work.is_scratch:
                return self._write(partial(all_stages, work), bulk=True)
            # A bulk write could lose the documents that it replaces, and may not survive a
            # rollback after a large removal. So these are resolved in a trial, and then stored.
            decided = self.trial(lambda tx: work.decide(tx, work.put(tx)))
            self._write(lambda tx: (work.put(tx), work.finish(tx, decided)), bulk=bulk)
            self._has_stored = True
            return decided

    def _write_quickly(self, work: BatchWork[A, T]) -> T:
        if work.is_scratch:
            with self._transaction(writes=True, quick=work.number) as tx:
                decided = work.decide(tx, work.put(tx))
        with self._transaction(writes=True, keep=True, quick=work.number) as tx:
            assert isinstance(tx, QuickTransaction)
            placed = work.put(tx)
            decided = decided if work.is_scratch else work.decide(tx, placed)
            work.finish(tx, decided)
            tx.give_number()
        return decided

    def write_many(self, steps: Iterable[Callable[[Transaction], object]]) -> None:
        listed = list(steps)  # in one transaction, as each commit writes a checkpoint
        self.prepare()
        self._write(lambda tx: [step(tx) for step in listed], bulk=True)

    def import_edges(self, edge_type: str, rows: Sequence[Row]) -> None:
        if schema.EDGES[edge_type].source == "Lemma" or self._suits_bulk():
            super().import_edges(edge_type, rows)
        else:
            self.write(lambda tx: tx.add_edges(edge_type, rows))

    def _suits_bulk(self) -> bool:
        """Whether documents can still be written in bulk within bounded memory."""
        # Not a count, as removed rows keep their places.
        (row,) = self.read("MATCH (m:Markable) RETURN max(offset(id(m))) AS last").rows
        return (row["last"] or 0) < BULK_MARKABLES

    def exclusively(self, name: str) -> AbstractContextManager[object]:
        return self._turn

    def _read(self, query: str, parameters: Row, seconds: float | None, limit: int | None) -> Table:
        def run(tx: Transaction) -> Table:
            assert isinstance(tx, LadybugTransaction)
            if seconds:
                tx.connection.set_query_timeout(int(seconds * 1000))
            return tx._run(query, dict(parameters), limit)

        with self._turn:
            is_usual = self._quick and query in _IN_EVERY_CALL
            try:
                with self._transaction(quick=TRIAL_BATCH if is_usual else None) as tx:
                    return run(tx)
            except QueryError as error:
                if self.format == STORE.current or not str(error).startswith("Binder"):
                    raise
            # It may name what an older store lacks, which a trial adds for the moment.
            return self.trial(run)

    def _contents(self) -> dict[str, set[str]]:
        with self._turn, self._transaction() as tx:
            return {name: set(columns) for name, columns in tables.declared(tx).items()}

    def _disconnect(self) -> None:
        self._drop_plans()
        database, self._database, self._nodes, self._is_behind = self._database, None, 0, False
        if database is not None:
            # The engine would rewrite the file's header even where nothing was written.
            if not self._has_committed:
                with suppress(StoreError), ladybug.Connection(database) as connection:
                    tx = LadybugTransaction(connection, self.location)
                    tx.run("CALL force_checkpoint_on_close=false")
            self._has_committed = False
            database.close()
            release_freed()

    def side_reader(self) -> Callable[[], Store] | None:
        with self._turn:
            self._catch_up()
            return partial(SideReader, self.path) if self.format == STORE.current else None

    def release(self) -> None:
        with waiting_at_most(0), self._turn:
            self._disconnect()
            self._lock.release()

    @classmethod
    def release_all(cls) -> None:
        for store in list(cls._shared.values()):
            store.release()

    @classmethod
    def _start_afresh(cls) -> None:
        cls._shared, cls._sharing = {}, Turn()

    def close(self) -> None:
        with waiting_at_most(0), self._sharing:
            self._users -= 1
            if self._users == 0:
                self._shared.pop(self.path, None)
                try:
                    self._disconnect()
                finally:
                    self._lock.release()


# A forked process has none of the engine's threads, and would share the lock on the file.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=LadybugStore.release_all, after_in_child=LadybugStore._start_afresh)


class SideReader(LadybugStore):
    """Reads a store that another process holds. What it reads during a commit may be wrong."""

    def __init__(self, path: Path) -> None:
        self.path, self.location, self._turn, self._format = path, str(path), Turn(), STORE.current
        self._database, self._has_committed = None, False

    def _attach(self, create: bool = False) -> None:
        pass

    def _database_at(self, **settings: Any) -> ladybug.Database:
        return ladybug.Database(self.path, read_only=True, **settings)

    def close(self) -> None:
        self._disconnect()


def _is_in_use(path: Path) -> bool:
    try:
        return path.stat().st_size > 0
    except FileNotFoundError:
        return False
    except OSError as error:
        raise StoreError(f"{path}: cannot open the store ({error.strerror})") from error


def _setting(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal():
        raise StoreError(f"{name} must be a whole number, not {value!r}")
    return int(value)
