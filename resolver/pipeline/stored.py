"""Stored documents as a run's input, in place of files."""

import logging
from collections.abc import Iterator, Sequence

from kg.store import Store
from kg.store.reading import Selection, StoredDocument, read_documents
from kg.support.errors import OnError
from resolver.formats.record import Record
from resolver.pipeline.batches import Pipeline
from resolver.results import Outcome
from resolver.storage.backfill import add_parse
from resolver.storage.reading import document_of, outcome_of

log = logging.getLogger("bridgegraph")


def _parsed(
    pipeline: Pipeline, store: Store, ids: Sequence[str], keep: bool
) -> Iterator[StoredDocument]:
    is_first = True
    for document in read_documents(store, Selection(ids)):
        if "parse" not in document.properties:
            if is_first:
                log.warning("Parsing documents that an earlier release stored without their words")
            add_parse(store, document, pipeline.analyser, keep)
            is_first = False
        yield document


def as_stored(
    pipeline: Pipeline, store: Store, ids: Sequence[str], needs_tokens: bool
) -> Iterator[tuple[Record, Outcome]]:
    stored = (
        _parsed(pipeline, store, ids, pipeline.settings.store)
        if needs_tokens
        else read_documents(store, Selection(ids))
    )
    return ((Record(outcome.analysis.document), outcome) for outcome in map(outcome_of, stored))


def resolved_again(
    pipeline: Pipeline, store: Store, ids: Sequence[str], on_error: OnError
) -> Iterator[tuple[Record, Outcome]]:
    return pipeline.run(store, stored_records(pipeline, store, ids), on_error)


def stored_records(pipeline: Pipeline, store: Store, ids: Sequence[str]) -> Iterator[Record]:
    stored = _parsed(pipeline, store, ids, keep=False)  # a run itself stores the parse
    return (Record(document_of(document)) for document in stored)
