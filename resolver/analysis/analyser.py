"""From documents to markables. This is the part of resolving that worker processes do."""

import gzip
import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from kg.languages import language, pipelines
from kg.languages.detection import detect
from kg.languages.lemmas import language_folder
from kg.support.errors import BridgegraphError, InputError, ModelError
from kg.support.files import replacing
from kg.support.paths import cache_dir
from resolver.analysis import identifiers, layout, parsing, repairs
from resolver.analysis.cues import UsersCues
from resolver.analysis.document import (
    LONG_SENTENCE,
    MAX_CHARACTERS,
    MAX_SENTENCE_WORDS,
    Analysis,
    Document,
    NamedEntity,
    Token,
)
from resolver.analysis.markables import extract

GIVEN = "given"  # in place of a pipeline's name, where the input left nothing to parse


@dataclass(frozen=True)
class Analyser:
    language: str | None = None
    model: str | None = None
    cache: bool = False  # keep parses on disk, for repeated evaluation
    cues: UsersCues = frozenset()

    def __call__(self, documents: Sequence[Document]) -> list[Analysis | BridgegraphError]:
        """One result a document: its analysis, or why there is none."""
        results: dict[int, Analysis | BridgegraphError] = {}
        waiting: dict[str, dict[int, Document]] = {}
        for at, document in enumerate(documents):
            try:
                document = self._admitted(document)
            except BridgegraphError as error:
                results[at] = error
                continue
            if ready := self._ready(document):
                results[at] = self._analysis(*ready)
            else:
                waiting.setdefault(str(document.language), {})[at] = document
        for code, group in waiting.items():
            try:
                results |= zip(group, self._parse(code, list(group.values())), strict=True)
            except ModelError as error:
                results |= {at: ModelError(f"{name(d)}: {error}") for at, d in group.items()}
        return [results[at] for at in range(len(documents))]

    def pipeline_names(self, code: str) -> list[str]:
        """The pipelines on which the parse of a document in this language may depend."""
        default = pipelines.DEFAULT_PIPELINES[code]
        if not self.model:
            return [default]
        # A pipeline for another language gives way to the default one.
        is_for_it = self.language or pipelines.load(self.model).lang == code
        return [self.model] if is_for_it else [self.model, default]

    def _admitted(self, document: Document) -> Document:
        if len(document.text) > MAX_CHARACTERS:
            raise InputError(
                f"{name(document)}: {len(document.text):,} characters is over the limit of "
                f"{MAX_CHARACTERS:,} for one document; split it"
            )
        edges = (*document.sentences, len(document.tokens or ()))
        if any(b - a > MAX_SENTENCE_WORDS for a, b in zip(edges, edges[1:], strict=False)):
            raise InputError(f"{name(document)}: {LONG_SENTENCE}")
        code = self.language or document.language or detect(document.text, name(document))
        return replace(document, language=language(code).code)

    def _ready(self, document: Document) -> tuple[Document, str] | None:
        if parsing.is_complete(document):
            return document, document.parsed_by or GIVEN
        return _cached(self._cache_file(document), document) if self.cache else None

    def _parse(self, code: str, documents: list[Document]) -> list[Analysis]:
        wanted = self.model or pipelines.DEFAULT_PIPELINES[code]
        nlp = pipelines.load(wanted)
        if nlp.lang != code:
            if self.language or nlp.lang not in pipelines.DEFAULT_PIPELINES:
                raise ModelError(f"{wanted} is a pipeline for '{nlp.lang}', not for '{code}'")
            nlp = pipelines.load(pipelines.DEFAULT_PIPELINES[code])
        if not any("token.dep" in nlp.get_pipe_meta(pipe).assigns for pipe in nlp.pipe_names):
            raise ModelError(f"{wanted}: this pipeline has no dependency parser")
        label, parsed = pipelines.label(nlp), parsing.parse(documents, nlp)
        if self.cache:
            for before, after in zip(documents, parsed, strict=True):
                _remember(self._cache_file(before), after, label)
        return [self._analysis(document, label) for document in parsed]

    def _analysis(self, document: Document, model: str) -> Analysis:
        return Analysis(document, extract(document, self.cues), model)

    def _cache_file(self, document: Document) -> Path:
        code = _parsing_code(str(document.language))
        given = (document.text, document.tokens, document.sentences, document.entities)
        model = self.model or pipelines.DEFAULT_PIPELINES[str(document.language)]
        # A user's own pipeline may be trained again in the same place.
        changed = pipelines.files_stamp(model)
        key = repr((given, document.language, model, changed, pipelines.VERSION, code))
        return cache_dir("parses") / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json.gz"


@cache
def _parsing_code(language_code: str) -> str:
    """A digest of the code and the word lists that prepare a text and repair its parse."""
    paths = [Path(str(module.__file__)) for module in (identifiers, layout, parsing, repairs)]
    paths += [language_folder(language_code) / file for file in ("names.py", "noun_types.txt")]
    contents = (path.read_bytes() for path in paths if path.exists())
    return hashlib.sha256(b"".join(contents)).hexdigest()


def name(document: Document) -> str:
    """How messages refer to a document."""
    if not document.source or Path(document.source).stem == document.id:
        return document.source or document.id
    return f"{document.source} ({document.id})"


def _remember(path: Path, parsed: Document, model: str) -> None:
    content = json.dumps([parsed.tokens, parsed.sentences, parsed.scheme, parsed.entities, model])
    with replacing(path) as scratch:
        scratch.write_bytes(gzip.compress(content.encode(), compresslevel=1))


def _cached(path: Path, document: Document) -> tuple[Document, str] | None:
    with suppress(OSError, ValueError, EOFError):
        tokens, sentences, scheme, entities, model = json.loads(gzip.decompress(path.read_bytes()))
        return replace(
            document,
            tokens=tuple(Token(*token) for token in tokens),
            sentences=tuple(sentences),
            scheme=scheme,
            entities=tuple(NamedEntity(*entity) for entity in entities),
        ), model
    return None
