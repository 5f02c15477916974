"""The resolver, for Python programs."""

import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Self

from kg.api import Graph, store_of
from kg.languages import pipelines
from kg.outputs import Protected
from kg.store import Store, documents
from kg.store.reading import Selection, read_documents
from kg.support.errors import BridgegraphError, InputError, OnError, fail
from kg.support.paths import PathLike, Paths, as_list
from kg.support.progress import progress
from resolver.arguments import check_arguments, checked_text
from resolver.explaining.api import explain_file, explain_stored
from resolver.explaining.explainer import Question
from resolver.formats.jsonl import text_record
from resolver.formats.reading import Input, Reader, find_inputs, make_reader, origins
from resolver.formats.record import Record, printable
from resolver.formats.registry import FORMATS
from resolver.formats.writer_input import Enriching
from resolver.formats.writing import Output
from resolver.identities.identity import Identity
from resolver.pipeline.batches import Pipeline
from resolver.pipeline.building import build_pipeline, check, files_named
from resolver.pipeline.ids import distinct
from resolver.pipeline.stored import as_stored, resolved_again, stored_records
from resolver.results import Outcome, Resolution
from resolver.results.passages import CHUNK_SIZE
from resolver.review.identities import unify
from resolver.settings import Settings
from resolver.storage.reading import outcome_of

log = logging.getLogger("bridgegraph")


class Resolver:
    """Finds bridging links, and stores them in a graph.

    The arguments are the options of the `resolve` command; `store=False` is `--no-store`. The
    system `rules` gives way to the one that `size`, `facts`, `encoder` or `weights` call for.

    Threads may share one. An iterator that it returns belongs to one thread.
    """

    def __init__(
        self,
        db: PathLike | None = None,
        *,
        system: str = "rules",
        language: str | None = None,
        model: PathLike | None = None,
        rules: Paths = (),
        only: Collection[str] = (),
        skip: Collection[str] = (),
        parameters: Mapping[str, Any] | None = None,
        weights: PathLike | None = None,
        min_confidence: float | None = None,
        encoder: PathLike | None = None,
        store: bool = True,
        replace: bool = False,
        resume: bool = False,
        jobs: int = 1,
        scheduler: str | None = None,
        facts: bool = False,
        relations: Collection[str] = (),
        size: str | None = None,
        llm_model: str | None = None,
        llm_url: str | None = None,
        llm_answers: PathLike | None = None,
        llm_concurrency: int | None = None,
        examples: Paths = (),
        statements: bool = False,
    ) -> None:
        # The signature is for readers and editors. `Settings` checks the options and explains them.
        options = {name: value for name, value in locals().items() if name in Settings.model_fields}
        self._built = build_pipeline(**options)
        check_arguments(db=db)
        self.graph = Graph(db)
        try:
            check(self._pipeline, self._store)
        except BaseException:
            self.close()
            raise

    @property
    def _pipeline(self) -> Pipeline:
        self._built = self._built.refreshed()
        return self._built

    @property
    def _store(self) -> Store:
        return store_of(self.graph)

    def resolve(self, text: str, id: str | None = None) -> Resolution:
        """Resolve one text. Without an id, it gets one made from the text."""
        checked_text(text)
        return next(self.resolve_texts([text if id is None else {"id": id, "text": text}]))

    def resolve_texts(self, texts: Iterable[str | Mapping[str, Any]]) -> Iterator[Resolution]:
        """Resolve many texts in batches. Each is a string, or an object as in JSON Lines input."""
        is_one = isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable)
        for outcome in outcomes_of(self, [texts] if is_one else texts):
            yield outcome.resolution()

    def resolve_files(
        self,
        paths: Paths,
        *,
        input_format: str | None = None,
        reparse: bool = False,
        ontonotes: PathLike | None = None,
        text_field: str | None = None,
        id_field: str | None = None,
        all_text: bool = False,
        on_error: Callable[[BridgegraphError], None] | None = None,
    ) -> Iterator[Resolution]:
        """Resolve files and folders. With `on_error`, a bad file does not stop the others."""
        check_arguments(paths=paths, text_field=text_field, id_field=id_field)
        inputs = find_inputs(as_list(paths), on_error or fail)
        reader = make_reader(input_format, reparse, ontonotes, text_field, id_field, all_text)
        for _, outcome in self._outcomes(inputs, reader, on_error or fail):
            yield outcome.resolution()

    def resolve_stored(self, ids: str | Iterable[str] = ()) -> Iterator[Resolution]:
        """Resolve stored documents again, without their files or a new parse. No ids means all."""
        check_arguments(ids=ids)
        for _, outcome in resolved_again(self._pipeline, self._store, as_list(ids), fail):
            yield outcome.resolution()

    def stored(self, ids: str | Iterable[str] = ()) -> Iterator[Resolution]:
        """Stored documents as they are. No ids means all."""
        check_arguments(ids=ids)
        for document in read_documents(self._store, Selection(as_list(ids))):
            yield outcome_of(document).resolution()

    def unify(self) -> list[Identity]:
        """Group the named entities of all stored documents, and store the identities."""
        return unify(self._store)

    def write_files(
        self,
        paths: Paths,
        output: PathLike | None = None,
        format: str = "table",
        *,
        id: str | None = None,
        chunk_size: int = CHUNK_SIZE,
        input_format: str | None = None,
        reparse: bool = False,
        ontonotes: PathLike | None = None,
        text_field: str | None = None,
        id_field: str | None = None,
        all_text: bool = False,
        on_error: Callable[[BridgegraphError], None] | None = None,
        llm_requests: PathLike | None = None,
    ) -> None:
        """Resolve files and write the result, as the command does. `-` is standard input.

        With `llm_requests`, only write there what the system `llm` would ask its model.
        """
        check_arguments(paths=paths, text_field=text_field, id_field=id_field)
        failures = _Failures(on_error or fail)
        inputs = find_inputs(as_list(paths), failures)
        if id is not None and (not id or len(inputs) > 1):
            raise InputError("--id takes a name for the one document of one input.")
        reader = replace(
            make_reader(input_format, reparse, ontonotes, text_field, id_field, all_text), id=id
        )
        if llm_requests:
            read: list[PathLike] = [item.path or "-" for item in inputs]
            self._write_requests(reader.records(inputs, failures), llm_requests, read, failures)
            return
        target = self._output(
            output, format, chunk_size, len(inputs), [i.path or "-" for i in inputs]
        )
        target.check(lambda: [*filter(None, [id]), *self._ids(inputs, reader)])
        failures.write(self._outcomes(inputs, reader, failures), target)

    def write_stored(
        self,
        ids: str | Iterable[str] = (),
        output: PathLike | None = None,
        format: str = "table",
        *,
        resolve: bool = False,
        chunk_size: int = CHUNK_SIZE,
        on_error: Callable[[BridgegraphError], None] | None = None,
        llm_requests: PathLike | None = None,
    ) -> None:
        """Write stored documents in any format: as they are, or resolved again."""
        failures, store = _Failures(on_error or fail), self._store
        rows = documents.stored(store, as_list(ids) or documents.document_ids(store))
        if not rows:
            log.warning("%s holds no documents; `resolve` stores some.", store.location)
        sources = [row["source"] for row in rows if row["source"] != "-"]
        if llm_requests:
            records = stored_records(self._pipeline, store, as_list(ids))
            self._write_requests(records, llm_requests, sources, failures)
            return
        target = self._output(output, format, chunk_size, len(rows), sources)
        target.check(lambda: [row["id"] for row in rows])
        if resolve:
            results = resolved_again(self._pipeline, store, as_list(ids), failures)
        else:
            results = as_stored(self._pipeline, store, as_list(ids), FORMATS[format].needs_tokens)
        failures.write(results, target)

    def explain(
        self, document: PathLike, phrase: str | None = None, *, at: int | None = None
    ) -> list[dict[str, Any]]:
        """Why links were made in a stored document, or in a file, which is then not stored.

        With a `phrase` (its text or its head) or an offset, also what stopped each rule. A stored
        document is explained with the settings that it was resolved with.
        """
        id_, question = printable(os.fspath(document)), Question(phrase, at)
        rows = self._store.read(documents.STORED, {"ids": [id_]})
        if any(row["batch"] is not None for row in rows):
            return explain_stored(self._pipeline, self._store, id_, question)
        if document != "-" and not os.path.exists(document):  # noqa: PTH110
            raise InputError(f"{document}: neither a file nor the id of a stored document")
        return explain_file(self._pipeline, self._store, document, question)

    def _output(
        self,
        output: PathLike | None,
        format: str,
        chunk_size: int,
        count: int,
        inputs: list[PathLike],
    ) -> Output:
        check_arguments(output=output, format=format, chunk_size=chunk_size)
        settings = self._pipeline.settings
        read = [*inputs, *files_named(settings)] if output else []
        target = Output.to(output, format, count, Protected(self._store.location, read))
        return replace(target, options=Enriching(chunk_size, settings.min_confidence))

    def _write_requests(
        self, records: Iterable[Record], path: PathLike, inputs: list[PathLike], on_error: OnError
    ) -> None:
        check_arguments(llm_requests=path)
        read = [*inputs, *files_named(self._pipeline.settings)]
        Protected(self._store.location, read).check(path)
        self._pipeline.write_requests(self._store, records, Path(path), on_error)

    def _ids(self, inputs: list[Input], reader: Reader) -> Iterator[str]:
        """The ids that a run will give. A pipe is left out, as it can be read only once."""
        files = [item for item in inputs if item.path and item.path.is_file()]
        records = reader.records(files, lambda _: None)
        named = distinct(self._store, records, origins(inputs), True, lambda _: None)
        if Input(None) in inputs and not reader.id:
            yield "stdin"
        yield from (record.document.id for record in named)

    def _outcomes(
        self, inputs: list[Input], reader: Reader, on_error: OnError
    ) -> Iterator[tuple[Record, Outcome]]:
        with progress("Resolving", sum(item.size for item in inputs)) as advance:
            records = reader.records(inputs, on_error, advance)
            yield from self._pipeline.run(self._store, records, on_error, origins(inputs))

    def close(self) -> None:
        self.graph.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def outcomes_of(resolver: Resolver, texts: Iterable[Any]) -> Iterator[Outcome]:
    """For bridgegraph's own modules; an outcome is no part of the public API."""
    records = map(text_record, map(checked_text, texts))
    return (outcome for _, outcome in resolver._pipeline.run(resolver._store, records))


class _Failures:
    """An `OnError` that remembers whether it was called."""

    def __init__(self, on_error: OnError) -> None:
        self.on_error, self.any = on_error, False

    def __call__(self, error: BridgegraphError) -> None:
        self.any = True
        self.on_error(error)

    def write(self, results: Iterator[tuple[Record, Outcome]], target: Output) -> None:
        """Where all failed, an earlier output file is left alone."""
        first = next(results, None)
        if first or not self.any:
            target.write(chain(filter(None, [first]), results))


def fetch(system: str = "rules", *, size: str | None = None, language: str | None = None) -> None:
    """Download and prepare all that a later run of this system needs, so that it works offline."""
    pipeline = build_pipeline(system=system, size=size, language=language)
    for code in (code for code in pipeline.system.rules if language in (None, code)):
        pipelines.locate(pipelines.DEFAULT_PIPELINES[code])
        pipeline.system.fetch(code)
