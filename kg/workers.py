"""Map a function over a stream on several cores, in order and in bounded memory."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import wait
from typing import TypeVar

from kg.errors import BridgegraphError

A = TypeVar("A")
B = TypeVar("B")


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def mapped(function: Callable[[A], B], items: Iterable[A], jobs: int) -> Iterator[B]:
    if jobs <= 1:
        yield from map(function, items)
        return
    # Spawned, not forked: the parent may hold a database with threads of its own.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield from _in_order(lambda item: pool.submit(function, item), items, 2 * jobs)
    except BrokenProcessPool as error:
        raise BridgegraphError(
            "A worker process died, perhaps for lack of memory. Try fewer --jobs."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _in_order(submit: Callable[[A], Future[B]], items: Iterable[A], ahead: int) -> Iterator[B]:
    pending: deque[Future[B]] = deque()
    for item in items:
        pending.append(submit(item))
        if len(pending) > ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _start_worker() -> None:
    import numpy  # noqa: F401  (its BLAS must be loaded to be limited)
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports Ctrl-C, once
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)
