"""Find the files that the user means, recognise each one's format, and read it."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from kg.support.errors import BridgegraphError, InputError
from kg.support.files import BinaryFileError, reading, seekable, text_stream
from kg.support.paths import PathLike
from resolver.analysis.document import Document
from resolver.formats import INPUT_FORMATS, conll2012, conllu, isnotes, jsonl, webanno
from resolver.formats.record import Record, Source, printable

log = logging.getLogger("bridgegraph")


def _text(source: Source) -> Iterator[Record]:
    yield Record(Document(source.stem, source.whole(), source=source.origin))


READERS: dict[str, Callable[[Source], Iterable[Record | InputError]]] = {
    "text": _text,
    "jsonl": jsonl.read,
    "conllu": conllu.read,
    "webanno": webanno.read,
    "conll2012": conll2012.read,
    "isnotes": isnotes.read,
}
_SIGNS = (
    ("webanno", r"\A\s*#FORMAT=WebAnno TSV 3|^#Text=.*\n\d+-1\t\d+-\d+\t"),
    ("jsonl", r'\A\s*(?:\[\s*)?\{\s*"'),
    ("conll2012", r"^#begin document"),
    ("conllu", r"^# ?(?:sent_id ?=|newdoc\b|global\.)|^1(?:-\d+)?(?:\t[^\t\n]+){7,}"),
    ("isnotes", r"<markables[\s>]|<!DOCTYPE markables"),
)
_MARKUP = r"\A\s*(?:<\?xml|<!doctype|<html|%PDF-|\{\\rtf|#FORMAT=WebAnno)"
# The other files of an MMAX project, which its entity level brings in.
_MMAX = re.compile(r".*(?:_words\.xml|(?<!_entity)_level\.xml|\.mmax|\.dtd|_paths\.xml)")


def recognise(source: Source) -> str:
    start = source.start(20_000).replace("\r\n", "\n").replace("\r", "\n")
    for name, sign in _SIGNS:
        if re.search(sign, start, re.MULTILINE):
            return name
    if re.match(_MARKUP, start, re.IGNORECASE):
        raise InputError(
            f"{source.name}: this is mark-up or a format that bridgegraph does not read. "
            "Save it as plain text, or use --input-format text."
        )
    suffix = source.path.suffix.lower() if source.path else ""
    return {".jsonl": "jsonl", ".conllu": "conllu"}.get(suffix, "text")


@dataclass(frozen=True)
class Input:
    path: Path | None  # None for standard input
    named: bool = True  # by the user, rather than found in a folder

    @property
    def size(self) -> int:
        try:
            return self.path.stat().st_size if self.path else 0
        except OSError:
            return 0


def find_inputs(
    paths: Iterable[PathLike], on_error: Callable[[BridgegraphError], None]
) -> list[Input]:
    """The files in the order given, each once; a folder's in the order of their names."""
    found: dict[object, Input] = {}
    for given in paths:
        if given == "-":
            found["-"] = Input(None)
            continue
        path = Path(given)
        is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises for some bad names)
        inside = [Input(p, named=False) for p in _walk(path, on_error)] if is_folder else None
        if inside == []:
            on_error(InputError(f"{path}: this folder holds no files"))
        for item in [Input(path)] if inside is None else inside:
            found.setdefault(os.path.realpath(item.path or ""), item)
    return list(found.values())


def _walk(folder: Path, on_error: Callable[[BridgegraphError], None]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        on_error(InputError(f"{error.filename}: {error.strerror}"))

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for name in sorted(names):
            path = Path(parent, name)
            hidden = name.startswith((".", "~$")) or name.endswith("~")
            if not hidden and not _MMAX.fullmatch(name) and not path.is_fifo():
                yield path


@dataclass(frozen=True)
class Reader:
    input_format: str | None = None
    reparse: bool = False
    ontonotes: Path | None = None
    id: str | None = None  # for the one document of the input

    def records(
        self,
        inputs: Iterable[Input],
        on_error: Callable[[BridgegraphError], None],
        advance: Callable[[float], None] = lambda size: None,
    ) -> Iterator[Record]:
        """The documents of the inputs. `advance` is told how many bytes have been handed on."""
        for item in inputs:
            done = 0
            try:
                for record, position in self._read(item):
                    if isinstance(record, InputError):
                        on_error(record)
                    else:
                        yield record
                    advance(position - done)
                    done = position
            except InputError as error:
                if isinstance(error, BinaryFileError) and not item.named:
                    log.warning("Skipped %s", error)
                else:
                    on_error(error)
            advance(max(item.size - done, 0))

    def _read(self, item: Input) -> Iterator[tuple[Record | InputError, int]]:
        """Each document of a file, or its fault, with the bytes that have been read."""
        name = printable(str(item.path)) if item.path else "standard input"
        with reading(Path(name)), seekable(item.path) as raw:
            source = Source(text_stream(raw, name), name, item.path, self.ontonotes)
            record = None
            found = READERS[self.input_format or recognise(source)](source)
            for record in _only(found, self.id, name) if self.id else found:
                source.held = 0
                if isinstance(record, Record):
                    record = self._prepared(record, source)
                yield record, min(raw.tell(), item.size)
        if record is None:
            log.warning("%s: this file is empty, or holds no document", name)

    def _prepared(self, record: Record, source: Source) -> Record:
        is_named_by_file = re.fullmatch(rf"{re.escape(source.stem)}(_\d+)?", record.document.id)
        if is_named_by_file and source.path and not self.id:
            record = replace(record, file_stem=source.stem)
        if not record.document.text.strip():
            log.warning("%s: the document %r is empty", source.name, record.document.id)
        if self.reparse:
            return replace(record, document=record.document.without_annotation())
        return record


def _only(found: Iterable[Record | InputError], id_: str, name: str) -> list[Record | InputError]:
    records = list(islice(found, 2))
    if len(records) > 1:
        raise InputError(f"{name}: --id names one document, and this holds several")
    return [r.with_id(printable(id_)) if isinstance(r, Record) else r for r in records]


def make_reader(input_format: str | None, reparse: bool, ontonotes: PathLike | None) -> Reader:
    if input_format not in (None, *INPUT_FORMATS):
        raise InputError(
            f"No input format {input_format!r}. There are: {', '.join(INPUT_FORMATS)}."
        )
    return Reader(input_format, reparse, Path(ontonotes) if ontonotes else None)


def origins(inputs: Iterable[Input]) -> set[str]:
    """The files, as their documents name them in `source`."""
    return {printable(os.path.realpath(item.path)) for item in inputs if item.path}
