"""The resolver, for Python programs."""

import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any, Self

from kg.api import Graph, store_of
from kg.languages import pipelines
from kg.outputs import Protected
from kg.rules.lexicons import with_lexicons
from kg.store import Row, Run, Store, Transaction, documents
from kg.store.reading import Selection, StoredDocument, read_documents, read_some
from kg.support.errors import BridgegraphError, InputError, OnError, fail
from kg.support.paths import PathLike, Paths, as_list
from kg.support.progress import progress
from resolver.analysis.batch import Batch
from resolver.formats.enriched import CHUNK_SIZE
from resolver.formats.jsonl import text_record
from resolver.formats.reading import Input, Reader, find_inputs, make_reader, origins
from resolver.formats.record import Record, printable
from resolver.formats.writing import Enriching, Output
from resolver.pipeline.arguments import check_arguments, checked_text
from resolver.pipeline.backfill import add_parse
from resolver.pipeline.batches import try_out
from resolver.pipeline.building import build_pipeline, check
from resolver.pipeline.ids import distinct
from resolver.pipeline.reading import outcome_of
from resolver.pipeline.stored import as_stored, resolved_again
from resolver.pipeline.storing import write_outcomes
from resolver.results import Outcome, Resolution
from resolver.review.unreviewed import unreviewed
from resolver.systems import make_system
from resolver.systems.explaining import Explainer
from resolver.systems.rules import RuleSystem

log = logging.getLogger("bridgegraph")


class Resolver:
    """Finds bridging links, and stores them in a graph.

    The arguments are the options of the `resolve` command; `store=False` is `--no-store`. With
    `facts` or a `size`, the default system gives way to `hybrid`, which alone has them.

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
    ) -> None:
        self._pipeline = build_pipeline(
            system=system,
            language=language,
            model=model,
            rules=rules,
            only=only,
            skip=skip,
            parameters=parameters,
            weights=weights,
            min_confidence=min_confidence,
            encoder=encoder,
            store=store,
            replace=replace,
            resume=resume,
            jobs=jobs,
            scheduler=scheduler,
            facts=facts,
            relations=relations,
            size=size,
        )
        check_arguments(db=db)
        self.graph = Graph(db)
        try:
            check(self._pipeline, self._store)
        except BaseException:
            self.close()
            raise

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
        items: Iterable[Any] = [texts] if is_one else texts
        records = map(text_record, map(checked_text, items))
        for _, outcome in self._pipeline.run(self._store, records):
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
        on_error: Callable[[BridgegraphError], None] | None = None,
    ) -> Iterator[Resolution]:
        """Resolve files and folders. With `on_error`, a bad file does not stop the others."""
        check_arguments(paths=paths, text_field=text_field, id_field=id_field)
        inputs = find_inputs(as_list(paths), on_error or fail)
        reader = make_reader(input_format, reparse, ontonotes, text_field, id_field)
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
        on_error: Callable[[BridgegraphError], None] | None = None,
    ) -> None:
        """Resolve files and write the result, as the command does. `-` is standard input."""
        check_arguments(paths=paths, text_field=text_field, id_field=id_field)
        failures = _Failures(on_error or fail)
        inputs = find_inputs(as_list(paths), failures)
        if id is not None and (not id or len(inputs) > 1):
            raise InputError("--id takes a name for the one document of one input.")
        reader = replace(make_reader(input_format, reparse, ontonotes, text_field, id_field), id=id)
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
    ) -> None:
        """Write stored documents in any format: as they are, or resolved again."""
        failures, store = _Failures(on_error or fail), self._store
        rows = documents.stored(store, as_list(ids) or documents.document_ids(store))
        if not rows:
            log.warning("%s holds no documents; `resolve` stores some.", store.location)
        target = self._output(
            output, format, chunk_size, len(rows), [r["source"] for r in rows if r["source"] != "-"]
        )
        target.check(lambda: [row["id"] for row in rows])
        results = (
            resolved_again(self._pipeline, store, as_list(ids), failures)
            if resolve
            else as_stored(self._pipeline, store, as_list(ids), format not in ("jsonl", "html"))
        )
        failures.write(results, target)

    def explain(
        self, document: PathLike, phrase: str | None = None, *, at: int | None = None
    ) -> list[dict[str, Any]]:
        """Why links were made in a stored document, or in a file, which is then not stored.

        With a `phrase` (its text or its head) or an offset, also what stopped each rule.
        """
        store, system = self._store, self._pipeline.system
        is_narrowed = phrase is not None or at is not None
        id_ = printable(os.fspath(document))
        if any(row["batch"] is not None for row in store.read(documents.STORED, {"ids": [id_]})):
            [found] = read_some(store.read, [id_])
            made_by, language = found.properties["system"], found.properties["language"]
            system = system if made_by == system.name else make_system(made_by)
            verdicts = self._verdicts(system, found) if is_narrowed and made_by == "hybrid" else {}

            def explained(run: Run) -> list[Row]:
                return Explainer(run, found, system.rules[language], verdicts).explain(phrase, at)

            return with_lexicons(store, system.lexicons, [found.properties["batch"]], explained)
        if document != "-" and not os.path.exists(document):  # noqa: PTH110
            raise InputError(f"{document}: neither a file nor the id of a stored document")

        def work(tx: Transaction, batch: Batch) -> list[list[Row] | InputError]:
            write_outcomes(tx, batch, (replace(o, entities=[]) for o in system.resolve(tx, batch)))
            results: list[list[Row] | InputError] = []
            verdicts = system.verdicts(tx, batch) if is_narrowed else [{}] * len(batch.analyses)
            stored = read_some(tx.run, [a.document.id for a in batch.analyses])
            for found, own in zip(stored, verdicts, strict=True):
                try:
                    explainer = Explainer(tx.run, found, system.rules[batch.language], own)
                    results.append(explainer.explain(phrase, at))
                except InputError as error:  # the phrase may be in another document of the file
                    results.append(error)
            return results

        failures = list[BridgegraphError]()
        records = Reader().records(find_inputs([document], fail), fail)
        tried = try_out(store, work, self._pipeline.analysed(store, records), failures.append)
        explanations = [x for _, own in tried for x in own]
        if failures and not explanations:
            raise failures[0]
        return explanations

    def _verdicts(self, system: RuleSystem, stored: StoredDocument) -> dict[int, Row]:
        """They are not stored, so the judge reads the document once more."""
        if "parse" not in stored.properties:
            add_parse(self._store, stored, self._pipeline.analyser, keep=False)
        analysis = unreviewed(stored).analysis
        return next(try_out(self._store, system.verdicts, [(Record(analysis.document), analysis)]))[
            1
        ]

    def _output(
        self,
        output: PathLike | None,
        format: str,
        chunk_size: int,
        count: int,
        inputs: list[PathLike],
    ) -> Output:
        check_arguments(output=output, format=format, chunk_size=chunk_size)
        read = [*inputs, *self._pipeline.own_files] if output else []
        target = Output.to(output, format, count, Protected(self._store.location, read))
        return replace(target, options=Enriching(chunk_size, self._pipeline.system.min_confidence))

    def _ids(self, inputs: list[Input], reader: Reader) -> Iterator[str]:
        """The ids that a run will give. A pipe is left out, as it can be read only once."""
        files = [item for item in inputs if item.path and item.path.is_file()]
        records = reader.records(files, lambda _: None)
        named = distinct(self._store, records, origins(inputs), True, fail)
        yield from ["stdin"] * (Input(None) in inputs and not reader.id)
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
