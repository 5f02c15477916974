"""The embedded store: one Ladybug file, and the way that each read and write takes to it."""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path
from typing import ClassVar

from filelock import FileLock, Timeout

from kg.store import schema
from kg.store.base import (
    NEXT_BATCH,
    SET_FORMAT,
    STATED_FORMAT,
    TRIAL_BATCH,
    CannotQueryNewRows,
    NewBatch,
    Row,
    Store,
    T,
    Table,
    Transaction,
)
from kg.store.concepts import SOURCES
from kg.store.documents import DECISION_COUNTS, STORED
from kg.store.knowledge import RECORDS
from kg.store.ladybug import files, tables
from kg.store.ladybug.engine import Engine, setting
from kg.store.ladybug.quick import MAX_MARKABLES, NotQuickly
from kg.store.ladybug.transaction import (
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

POOL_GROWTH = 8  # for the second try of a write that has used up the pool
# A COPY of edges takes memory for each block of nodes in the store: 60 MB a block for documents.
BULK_MARKABLES = 3 * 131_072
_IN_EVERY_CALL = (RECORDS, DECISION_COUNTS, SOURCES)
Ending = Callable[[LadybugTransaction], AbstractContextManager[Transaction]]


class LadybugStore(Store):
    engine = "ladybug"
    rows_at_once = 2_000_000
    _shared: ClassVar[dict[Path, "LadybugStore"]] = {}
    _sharing: ClassVar = Turn()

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
        self._engine = Engine(path)
        if self.path.is_dir():
            raise StoreError(f"{self.path}: a store is a file, and this is a folder")
        # The engine refuses a second writer but lets in a reader, which then fails.
        self._lock = FileLock(f"{self.path}.lock", thread_local=False)
        self._has_logged_a_batch = False
        try:
            _ = self.format  # refuses a damaged or later store at once
        except BaseException:
            self.close()
            raise

    @property
    def commits(self) -> int:
        return self._engine.commits

    def _acquire(self) -> None:
        seconds = PATIENCE.get() or setting("KG_WAIT", 60)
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

    def _attached(self, create: bool = False) -> Engine:
        """The engine, after taking the file if there is one by now."""
        if not self._users:
            raise StoreError(f"{self.path}: the store was closed")
        if not self._engine.is_on_disk and (create or _is_in_use(self.path)):
            self._engine.close()
            self._acquire()
            self._engine.is_on_disk = True
        return self._engine

    def _detach(self) -> None:
        try:
            self._engine.close()
        finally:
            self._engine.is_on_disk = False
            self._lock.release()

    def _stated_format(self) -> list[object]:
        with self._turn:
            engine = self._attached()
            if not engine.is_on_disk:
                return []
            if self._format:  # no one else can change it while the lock is held
                return [self._format]
            with engine.reading(engine.for_reading()) as tx:
                names = {row["name"] for row in tx.run("CALL show_tables() RETURN name")}
                rows = tx.run(STATED_FORMAT).rows if "Store" in names else []
        if names and not rows:
            raise StoreError(f"{self.path}: this Ladybug database is not a bridgegraph store")
        return [row["format"] for row in rows]

    def prepare(self) -> None:
        with self._turn:
            self._attached(create=True)
            super().prepare()

    def back_up(self) -> str:
        if Path(f"{self.path}.wal").exists():  # the copy must hold what only the log has
            self._engine.checkpoint()
        self._engine.close()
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
        self._engine.close()

    def _write(self, work: Callable[[Transaction], T]) -> T:
        return self._with_room(work, LadybugTransaction, self._engine.committing)

    def _write_in_bulk(self, work: Callable[[Transaction], T]) -> T:
        return self._with_room(work, BulkTransaction, self._engine.committing)

    def _with_room(
        self, work: Callable[[Transaction], T], kind: type[LadybugTransaction], ending: Ending
    ) -> T:
        """A book or very large knowledge may use up the pool, and then gets a larger one."""
        with self._turn:
            engine = self._attached()
            with suppress(OutOfPool), ending(engine.for_writing(kind)) as tx:
                return work(tx)
            engine.open(POOL_GROWTH)
            try:
                with ending(engine.for_writing(kind)) as tx:
                    return work(tx)
            finally:
                engine.close()  # the larger pool would fill up, so it is not kept

    def next_batch(self) -> int:
        with self._turn:
            self.prepare()
            with self._engine.committing(self._engine.quick(TRIAL_BATCH)) as tx:
                return int(tx.run(NEXT_BATCH).rows[0]["batch"])

    def trial(self, work: Callable[[Transaction], T], markables: int | None = None) -> T:
        with self._turn:
            stated, engine = self.format, self._attached()

            def in_current_format(tx: Transaction) -> T:
                if stated != STORE.current:
                    tables.extend(tx, stated, STORE.current)
                return work(tx)

            is_short = markables is not None and markables <= MAX_MARKABLES
            if is_short and stated == STORE.current:
                with (
                    suppress(NotQuickly, OutOfPool),
                    engine.rolling_back(engine.quick(TRIAL_BATCH)) as tx,
                ):
                    return work(tx)
            release_freed()  # or what the parser has freed would add to the engine's peak
            return self._with_room(in_current_format, TrialTransaction, engine.rolling_back)

    def write_batch(self, batch: NewBatch, work: Callable[[Transaction], T]) -> T:
        with self._turn:
            self.prepare()
            if batch.markables <= MAX_MARKABLES:
                with (
                    suppress(NotQuickly, OutOfPool),
                    self._engine.committing(self._engine.quick(batch.number)) as tx,
                ):
                    result = work(tx)
                    tx.give_number()
                    return result
            release_freed()
            if self._may_go_in_bulk(batch):
                return self._write_in_bulk(work)
            if batch.is_queried:
                raise CannotQueryNewRows
            result = self._write(work)
            self._has_logged_a_batch = True
            return result

    def _may_go_in_bulk(self, batch: NewBatch) -> bool:
        """A bulk write could lose the documents that it replaces.

        Nor may it survive a rollback after a large removal, so a first batch goes by the log.
        """
        if not (self._has_logged_a_batch and self._suits_bulk()):
            return False
        return not self.read(STORED, {"ids": list(batch.ids)}).rows

    def write_many(self, steps: Iterable[Callable[[Transaction], object]]) -> None:
        listed = list(steps)  # in one transaction, as each commit writes a checkpoint
        self.prepare()
        self._write_in_bulk(lambda tx: [step(tx) for step in listed])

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
            engine = self._attached()
            has_a_plan = engine.has_plans and query in _IN_EVERY_CALL
            tx = engine.quick(TRIAL_BATCH) if has_a_plan else engine.for_reading()
            try:
                with engine.reading(tx):
                    return run(tx)
            except QueryError as error:
                if self.format == STORE.current or not str(error).startswith("Binder"):
                    raise
            # It may name what an older store lacks, which a trial adds for the moment.
            return self.trial(run)

    def _contents(self) -> dict[str, set[str]]:
        with self._turn, self._attached().reading(self._engine.for_reading()) as tx:
            return {name: set(columns) for name, columns in tables.declared(tx).items()}

    def side_reader(self) -> Callable[[], Store] | None:
        with self._turn:
            self._engine.catch_up()
            return partial(SideReader, self.path) if self.format == STORE.current else None

    def release(self) -> None:
        with waiting_at_most(0), self._turn:
            self._detach()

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
                self._detach()


# A forked process has none of the engine's threads, and would share the lock on the file.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=LadybugStore.release_all, after_in_child=LadybugStore._start_afresh)


class SideReader(LadybugStore):
    """Reads a store that another process holds. What it reads during a commit may be wrong."""

    def __init__(self, path: Path) -> None:
        self.path, self.location, self._format = path, str(path), STORE.current
        self._users, self._turn, self._engine = 1, Turn(), Engine(path, read_only=True)

    def close(self) -> None:
        self._engine.close()


def _is_in_use(path: Path) -> bool:
    try:
        return path.stat().st_size > 0
    except FileNotFoundError:
        return False
    except OSError as error:
        raise StoreError(f"{path}: cannot open the store ({error.strerror})") from error
