"""Map a function over a stream on cores or a Dask cluster, in order and in bounded memory."""

import atexit
import gc
import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import islice
from multiprocessing.connection import wait
from typing import Any, TypeVar

from kg.support.errors import BridgegraphError

log = logging.getLogger("bridgegraph")
A = TypeVar("A")
B = TypeVar("B")
_worker = threading.local()


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def mapped(
    function: Callable[[A], B],
    items: Iterable[A],
    jobs: int,
    scheduler: str | None = None,
    ahead: bool = False,
) -> Iterator[B]:
    """With the address of a Dask `scheduler`, its workers do the work.

    With `ahead`, even a single job goes on, in a thread, while the caller is busy with the results.
    """
    if scheduler:
        yield from _on_cluster(function, items, scheduler)
        return
    items = iter(items)
    if jobs <= 1:
        # The first item needs no thread, and is often the only one.
        yield from map(function, islice(items, 1) if ahead else items)
        if not ahead:
            return
    stop = multiprocessing.RawValue("b")
    pool = (
        # Spawned, not forked: the parent may hold a database with threads of its own.
        ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_process, (stop,))
        if jobs > 1
        else ThreadPoolExecutor(1, initializer=setattr, initargs=(_worker, "stop", stop))
    )
    try:
        yield from _in_order(lambda item: pool.submit(function, item), items, lambda: 8 * jobs)
    except BrokenProcessPool as error:
        raise BridgegraphError(
            "A worker process died, perhaps for lack of memory. Try fewer --jobs."
        ) from error
    finally:
        stop.value = True
        pool.shutdown(cancel_futures=True)


def stop_if_unwanted() -> None:
    """For long tasks to call now and then, as a run that ends early waits for its workers."""
    if hasattr(_worker, "stop") and _worker.stop.value:
        raise CancelledError


def _on_cluster(function: Callable[[A], B], items: Iterable[A], address: str) -> Iterator[B]:
    """Dask runs a task again if its worker dies, so `function` must be safe to repeat."""
    try:
        import distributed
    except ImportError as error:
        raise BridgegraphError("--scheduler needs the extra `cluster` of bridgegraph.") from error
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BridgegraphError(f"{address}: cannot reach a Dask scheduler there") from error
    with client:
        if not client.nthreads():
            log.warning("Waiting for a worker to join %s", address)

        def submit(item: A) -> Any:
            return client.submit(_caught, function, item, pure=False)

        try:
            for result in _in_order(submit, items, lambda: 2 * sum(client.nthreads().values()) + 2):
                if isinstance(result, _Failed):
                    raise result.error
                yield result
        except distributed.KilledWorker as error:
            raise BridgegraphError(f"{address}: one task has killed several workers") from error
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise BridgegraphError(f"{address}: lost the Dask scheduler") from error


@dataclass(frozen=True)
class _Failed:
    error: BridgegraphError


def _caught(function: Callable[[A], B], item: A) -> B | _Failed:
    """Returned, not raised: Dask would add its own traceback to the message."""
    from threadpoolctl import threadpool_limits

    try:
        with threadpool_limits(1):
            return function(item)
    except BridgegraphError as error:
        return _Failed(type(error)(f"on a worker: {error}"))


def _in_order(
    submit: Callable[[A], Future[B]], items: Iterable[A], ahead: Callable[[], int]
) -> Iterator[B]:
    pending: deque[Future[B]] = deque()
    for item in items:
        pending.append(submit(item))
        while len(pending) > ahead():
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _start_process(stop: object) -> None:
    import numpy  # noqa: F401  (its BLAS must be loaded to be limited)
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
    _worker.stop = stop
    # As in the commands: the collector only costs time here, and more of it at the exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports Ctrl-C, once
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)
