"""Resolve on a Dask cluster: its workers parse, and write to one Neo4j."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kg.store import open_store
from kg.support.errors import BridgegraphError
from resolver.analysis.analyser import Analyser
from resolver.analysis.document import Document
from resolver.formats.record import Record
from resolver.pipeline.batches import OnError, Pipeline, groups, map_documents, size
from resolver.results import Outcome
from resolver.systems.rules import RuleSystem

TASK_CHARACTERS = 150_000


@dataclass(frozen=True)
class _Task:
    """All that a worker needs but the store's password, which it takes from its own environment."""

    db: str
    system: RuleSystem
    analyser: Analyser
    switches: tuple[bool, bool, bool]

    def __call__(
        self, documents: list[Document]
    ) -> tuple[dict[int, Outcome], list[BridgegraphError]]:
        """Safe to repeat, as a document that comes again from the same file replaces itself."""
        records, errors = [Record(document) for document in documents], list[BridgegraphError]()
        places = {id(record): at for at, record in enumerate(records)}
        with open_store(self.db) as store:
            pipeline = Pipeline(store, self.system, self.analyser, *self.switches)
            outcomes = {
                places[id(r)]: outcome for r, outcome in pipeline.run(records, errors.append)
            }
        return outcomes, errors


def on_cluster(
    pipeline: Pipeline, scheduler: str, records: Iterable[Record], on_error: OnError
) -> Iterator[tuple[Record, Outcome]]:
    switches = pipeline.keep, pipeline.replace, pipeline.resume
    task = _Task(pipeline.store.location, pipeline.system, pipeline.analyser, switches)
    shares = groups(pipeline.distinct(records, on_error), size, TASK_CHARACTERS)
    for group, (outcomes, errors) in map_documents(task, shares, 1, scheduler):
        for error in errors:
            on_error(error)
        yield from ((group[at], outcome) for at, outcome in outcomes.items())
