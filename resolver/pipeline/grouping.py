"""Cut a stream of records into groups, and hand groups to workers."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from kg.support.workers import mapped
from resolver.analysis.document import Document
from resolver.formats.record import Record

T = TypeVar("T")
PARSE_CHARACTERS = 40_000  # a worker's share: small, so that the workers finish together
BATCH_CHARACTERS = 300_000  # a transaction's: large, as each has a fixed cost
BATCH_DOCUMENTS = 500


def map_documents(
    function: Callable[[list[Document]], T],
    shares: Iterable[list[Record]],
    jobs: int,
    scheduler: str | None = None,
    ahead: bool = False,
) -> Iterator[tuple[list[Record], T]]:
    """Each share with its result. Workers get only the documents, not the rest of the records."""
    sent: deque[list[Record]] = deque()

    def documents() -> Iterator[list[Document]]:
        for share in shares:
            sent.append(share)
            yield [record.document for record in share]

    results = mapped(function, documents(), jobs, scheduler, ahead)
    return ((sent.popleft(), result) for result in results)


def size(record: Record) -> int:
    return len(record.document.text)


def groups(
    items: Iterable[T], size: Callable[[T], int], most: int, key: Callable[[T], object] = id
) -> Iterator[list[T]]:
    """Runs of items of about `most` in size, in none of which a key is repeated."""
    group: dict[object, T] = {}
    total = 0
    for item in items:
        if key(item) in group:
            yield list(group.values())
            group, total = {}, 0
        group[key(item)] = item
        total += size(item)
        if total >= most or len(group) >= BATCH_DOCUMENTS:
            yield list(group.values())
            group, total = {}, 0
    if group:
        yield list(group.values())
