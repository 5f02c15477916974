"""A progress bar on standard error."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger("bridgegraph")
LOG_EVERY_SECONDS = 30


@contextmanager
def progress(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances the bar. Off a terminal, a line is logged now and then."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    if console.is_terminal and log.isEnabledFor(logging.INFO):
        with Progress(console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=total)
            yield lambda amount: bar.advance(task, amount)
        return

    started = logged = time.monotonic()
    done = 0.0

    def advance(amount: float) -> None:
        nonlocal done, logged
        done += amount
        now = time.monotonic()
        if now - logged > LOG_EVERY_SECONDS and 0 < done < total:
            logged = now
            left = (now - started) * (total - done) / done
            log.info("%s: %.0f%%, about %.0f s left", label, 100 * done / total, left)

    yield advance
