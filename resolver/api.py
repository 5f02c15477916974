"""The resolver, for Python programs."""

import hashlib
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from kg.api import Graph, PathLike
from kg.errors import BridgegraphError, InputError
from kg.progress import progress
from resolver import languages
from resolver.analysis import Analyser
from resolver.formats import INPUT_FORMATS, jsonl
from resolver.formats.reading import Input, Reader, find_inputs
from resolver.formats.record import Record, Source
from resolver.pipeline import OnError, Pipeline, fail
from resolver.results import Outcome, Resolution
from resolver.systems import make_system

Paths = PathLike | Iterable[PathLike]


def as_list(value: Any) -> list[Any]:
    """One name or path where several are allowed."""
    return [value] if isinstance(value, str | os.PathLike) else list(value)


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
        jobs: int = 1,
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
        except BaseException:
            self.close()
            raise
        analyser = Analyser(code, os.fspath(model) if model else None)
        self._pipeline = Pipeline(self.graph._store, chosen, analyser, store, replace, jobs)

    def resolve(self, text: str, id: str | None = None) -> Resolution:
        """Resolve one text. Without an id, it gets one made from the text."""
        return next(self.resolve_texts([text if id is None else {"id": id, "text": text}]))

    def resolve_texts(self, texts: Iterable[str | Mapping[str, Any]]) -> Iterator[Resolution]:
        """Resolve many texts in batches. Each is a string, or an object as in JSON Lines input."""
        for _, outcome in self._pipeline.run(map(text_record, as_list(texts))):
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

    def _outcomes(
        self, inputs: list[Input], reader: Reader, on_error: OnError
    ) -> Iterator[tuple[Record, Outcome]]:
        with progress("Resolving", sum(item.size for item in inputs)) as advance:
            yield from self._pipeline.run(reader.records(inputs, on_error, advance), on_error)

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
    digest = hashlib.sha256(ascii(item).encode()).hexdigest()
    try:
        document = jsonl.document(item, f"text-{digest[:12]}", Source("", "", None))
    except ValueError as error:
        raise InputError(f"Cannot resolve this text: {error}") from error
    return Record(replace(document, source=""))
