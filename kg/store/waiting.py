"""How long to wait for a store that someone else is using."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from kg.support.errors import StoreError

PATIENCE: ContextVar[float | None] = ContextVar("patience", default=None)


class StoreBusy(StoreError):  # noqa: N818
    """It may be free in a moment."""


@contextmanager
def waiting_at_most(seconds: float) -> Iterator[None]:
    """0 is for as long as usual."""
    before = PATIENCE.set(seconds)
    try:
        yield
    finally:
        PATIENCE.reset(before)


class Turn:
    """A lock between threads, which a thread may take again, and which heeds `PATIENCE`."""

    def __init__(self) -> None:
        self._lock = threading.RLock()

    def __enter__(self) -> None:
        if not self._lock.acquire(timeout=PATIENCE.get() or -1):
            raise StoreBusy("The store is busy with another request. Try again in a moment.")

    def __exit__(self, *_: object) -> None:
        self._lock.release()
