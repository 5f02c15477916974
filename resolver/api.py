"""The resolver, for Python programs."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from kg import languages
from kg.api import Graph
from kg.store import Row, Transaction
from kg.support.errors import BridgegraphError, InputError
from kg.support.paths import PathLike, Paths, as_list
from kg.support.progress import progress
from resolver.analysis.analyser import Analyser
from resolver.analysis.batch import Batch
from resolver.analysis.document import text_id
from resolver.formats import INPUT_FORMATS, jsonl
from resolver.formats.reading import Input, Reader, find_inputs
from resolver.formats.record import Record, Source, printable
from resolver.pipeline.batches import OnError, Pipeline, fail
from resolver.pipeline.clusters import on_cluster
from resolver.pipeline.storing import write_links
from resolver.results import Outcome, Resolution
from resolver.systems import make_system
from resolver.systems.explaining import Explainer


class Resolver:
    """Finds bridging links, and stores them in a graph.

    The arguments are the options of the `resolve` command; `store=False` is `--no-store`.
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
    ) -> None:
        code = language and languages.language(language).code
        chosen = make_system(
            system,
            [Path(folder) for folder in as_list(rules)],
            as_list(only),
            as_list(skip),
            parameters,
            Path(weights) if weights else None,
            min_confidence,
            os.fspath(encoder) if encoder else None,
        )
        self.graph = Graph(db)
        try:
            chosen.check(self.graph._store)
            if scheduler and not self.graph._store.is_server:
                raise InputError("Workers cannot share an embedded store. Give --db a Neo4j URI.")
        except BaseException:
            self.close()
            raise
        analyser = Analyser(code, os.fspath(model) if model else None)
        self._pipeline = Pipeline(self.graph._store, chosen, analyser, store, replace, resume, jobs)
        self._scheduler = scheduler

    def resolve(self, text: str, id: str | None = None) -> Resolution:
        """Resolve one text. Without an id, it gets one made from the text."""
        return next(self.resolve_texts([text if id is None else {"id": id, "text": text}]))

    def resolve_texts(self, texts: Iterable[str | Mapping[str, Any]]) -> Iterator[Resolution]:
        """Resolve many texts in batches. Each is a string, or an object as in JSON Lines input."""
        for _, outcome in self._run(
            map(text_record, [texts] if isinstance(texts, str) else texts), fail
        ):
            yield outcome.resolution()

    def resolve_files(
        self,
        paths: Paths,
        *,
        input_format: str | None = None,
        reparse: bool = False,
        ontonotes: PathLike | None = None,
        on_error: Callable[[BridgegraphError], None] | None = None,
    ) -> Iterator[Resolution]:
        """Resolve files and folders. With `on_error`, a bad file does not stop the others."""
        inputs = find_inputs(as_list(paths), on_error or fail)
        reader = make_reader(input_format, reparse, ontonotes)
        for _, outcome in self._outcomes(inputs, reader, on_error or fail):
            yield outcome.resolution()

    def explain(
        self, document: PathLike, phrase: str | None = None, *, at: int | None = None
    ) -> list[dict[str, Any]]:
        """Why links were made in a stored document, or in a file, which is then not stored.

        With a `phrase` (its text or its head) or an offset, also what stopped each rule.
        """
        store, rules = self.graph._store, self._pipeline.system.rules
        query = "MATCH (d:Document {id: $id}) RETURN d"
        for row in store.read(query, {"id": printable(os.fspath(document))}):
            d = row["d"].properties
            if d["system"] != self._pipeline.system.name:
                rules = make_system(d["system"]).rules
            explainer = Explainer(store.read, d["batch"], d["id"], d["text"], rules[d["language"]])
            return explainer.explain(phrase, at)
        if document != "-" and not os.path.exists(document):  # noqa: PTH110
            raise InputError(f"{document}: neither a file nor the id of a stored document")

        def work(tx: Transaction, batch: Batch) -> list[list[Row] | InputError]:
            write_links(tx, self._pipeline.system.resolve(tx, batch))
            results: list[list[Row] | InputError] = []
            for d in (analysis.document for analysis in batch.analyses):
                try:
                    explainer = Explainer(tx.run, batch.number, d.id, d.text, rules[batch.language])
                    results.append(explainer.explain(phrase, at))
                except InputError as error:  # the phrase may be in another document of the file
                    results.append(error)
            return results

        pipeline, failures = replace(self._pipeline, keep=False), list[BridgegraphError]()
        analysed = pipeline.analysed(Reader().records(find_inputs([document], fail), fail))
        found = [x for _, own in pipeline.apply(work, analysed, failures.append) for x in own]
        if failures and not found:
            raise failures[0]
        return found

    def _outcomes(
        self, inputs: list[Input], reader: Reader, on_error: OnError
    ) -> Iterator[tuple[Record, Outcome]]:
        with progress("Resolving", sum(item.size for item in inputs)) as advance:
            yield from self._run(reader.records(inputs, on_error, advance), on_error)

    def _run(
        self, records: Iterable[Record], on_error: OnError
    ) -> Iterator[tuple[Record, Outcome]]:
        if self._scheduler:
            return on_cluster(self._pipeline, self._scheduler, records, on_error)
        return self._pipeline.run(records, on_error)

    def close(self) -> None:
        self.graph.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def make_reader(input_format: str | None, reparse: bool, ontonotes: PathLike | None) -> Reader:
    if input_format not in (None, *INPUT_FORMATS):
        raise InputError(
            f"No input format {input_format!r}. There are: {', '.join(INPUT_FORMATS)}."
        )
    return Reader(input_format, reparse, Path(ontonotes) if ontonotes else None)


def text_record(text: str | Mapping[str, Any]) -> Record:
    item = {"text": text} if isinstance(text, str) else dict(text)
    try:
        document = jsonl.document(item, "", Source.of("", ""))
    except ValueError as error:
        raise InputError(f"Cannot resolve this text: {error}") from error
    return Record(replace(document, id=document.id or text_id(document.text), source=""))
