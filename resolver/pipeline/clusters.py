"""Resolve on a Dask cluster: its workers parse, and write to one Neo4j."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from kg.store import Store, open_store
from kg.support.errors import BridgegraphError, OnError
from resolver.analysis.document import Document
from resolver.formats.record import Record
from resolver.pipeline.grouping import groups, map_documents, size
from resolver.results import Outcome

if TYPE_CHECKING:
    from resolver.pipeline.batches import Pipeline

TASK_CHARACTERS = 150_000


@dataclass(frozen=True)
class _Task:
    """All that a worker needs but the store's password, which it takes from its own environment."""

    db: str | None
    pipeline: "Pipeline"

    def __call__(
        self, documents: list[Document]
    ) -> tuple[dict[int, Outcome], list[BridgegraphError]]:
        """Safe to repeat, as a document that comes again from the same file replaces itself."""
        records, errors = [Record(document) for document in documents], list[BridgegraphError]()
        places = {id(record): at for at, record in enumerate(records)}
        with open_store(self.db) as store:
            results = self.pipeline.run(store, records, errors.append)
            return {places[id(record)]: outcome for record, outcome in results}, errors


def on_cluster(
    pipeline: "Pipeline", store: Store, records: Iterable[Record], on_error: OnError
) -> Iterator[tuple[Record, Outcome]]:
    if pipeline.keep:
        store.prepare()  # here, so that the user is told of a migration
    task = _Task(store.shared_address, replace(pipeline, jobs=1, scheduler=None))
    shares = groups(records, size, TASK_CHARACTERS)
    for group, (outcomes, errors) in map_documents(task, shares, 1, pipeline.scheduler):
        for error in errors:
            on_error(error)
        yield from ((group[at], outcome) for at, outcome in outcomes.items())
