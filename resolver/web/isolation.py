"""Run a visitor's Cypher in a process that can be stopped.

The embedded engine's own time limit does not reach into one huge expression, such as a range.
"""

import multiprocessing
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import psutil

from kg.store import ENGINE_MODULES, Store, open_store, release_stores
from kg.store.waiting import PATIENCE
from kg.support.errors import BridgegraphError, QueryError

T = TypeVar("T")
TRIES = 3
MAX_MEMORY = 3 << 30
GRACE_SECONDS = 2  # for the engine's own limit to act first


def isolated(
    db: str | None, work: Callable[[Store], T], seconds: float, only_reads: bool = True
) -> T:
    """No other request waits for it. If one of them writes meanwhile, it is run again."""
    with open_store(db) as store:
        for _ in range(TRIES if only_reads and (reader := store.side_reader()) else 0):
            with store.exclusively("commits"):
                before = store.commits
            try:
                answer = _in_a_process(reader, work, seconds, PATIENCE.get())
            except BridgegraphError:
                if store.commits == before:
                    raise
            if store.commits == before:
                return answer
    release_stores()
    return _in_a_process(partial(open_store, db), work, seconds, PATIENCE.get())


def _in_a_process(opener: Any, work: Callable[[Store], T], seconds: float, patience: Any) -> T:
    method = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
    context: Any = multiprocessing.get_context(method)
    context.set_forkserver_preload([*ENGINE_MODULES, "resolver.web.views", "resolver.web.preview"])
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_child, args=(opener, work, theirs, patience), daemon=True)
    process.start()
    theirs.close()
    try:
        answer = ours.recv()  # waiting for the store is not the query's time
        deadline = time.monotonic() + seconds + GRACE_SECONDS
        while answer is None and not ours.poll(0.05):
            if time.monotonic() > deadline:
                raise QueryError("The query ran out of time.")
            with suppress(psutil.Error):
                if psutil.Process(process.pid).memory_info().rss > MAX_MEMORY:
                    raise QueryError("The query ran out of memory.")
        answer = answer or ours.recv()
    except EOFError:
        raise QueryError("The engine crashed on this query.") from None
    finally:
        process.kill()
        process.join()
        ours.close()
    if isinstance(answer, BridgegraphError):
        raise answer
    return answer[0]


def _child(
    opener: Callable[[], Store], work: Callable[[Store], Any], pipe: Connection, patience: float
) -> None:
    PATIENCE.set(patience)
    try:
        with opener() as store:
            pipe.send(None)
            answer: Any = [work(store)]
    except BridgegraphError as error:
        answer = error
    pipe.send(answer)
