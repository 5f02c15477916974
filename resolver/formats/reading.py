"""Find the files that the user means, recognise each one's format, and read it."""

import io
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
from resolver.formats import INPUT_FORMATS
from resolver.formats.recognition import packed_format, recognise
from resolver.formats.record import Record, Source, printable
from resolver.formats.registry import FORMATS

log = logging.getLogger("bridgegraph")
# The other files of an MMAX project, which its entity level brings in.
_MMAX = re.compile(
    r".*(?:_(?:words|paths|scheme|customization)\.xml|(?<!_entity)_level\.xml|\.(?:mmax|dtd|xsl))"
)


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
    inputs: dict[object, Input] = {}
    for given in paths:
        if given == "-":
            inputs["-"] = Input(None)
            continue
        path = Path(given)
        is_folder = os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises for some bad names)
        inside = [Input(p, named=False) for p in _walk(path, on_error)] if is_folder else None
        if inside == []:
            on_error(InputError(f"{path}: this folder holds no files"))
        for item in [Input(path)] if inside is None else inside:
            inputs.setdefault(os.path.realpath(item.path or ""), item)
    return list(inputs.values())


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
    text_field: str | None = None
    id_field: str | None = None
    all_text: bool = False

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
                        on_error(_without_frames(record))
                    else:
                        yield record
                    advance(position - done)
                    done = position
            except InputError as error:
                if isinstance(error, BinaryFileError) and not item.named:
                    log.warning("Skipped %s", error)
                else:
                    on_error(_without_frames(error))
            advance(max(item.size - done, 0))

    def _read(self, item: Input) -> Iterator[tuple[Record | InputError, int]]:
        """Each document of a file, or its fault, with the bytes that have been read."""
        name = printable(str(item.path)) if item.path else "standard input"
        with reading(Path(name)), seekable(item.path) as raw:
            kind, record = self.input_format or packed_format(raw, name), None
            is_binary = kind and FORMATS[kind].is_binary
            stream = io.StringIO() if is_binary else text_stream(raw, name)
            options = self.ontonotes, self.text_field, self.id_field, self.all_text
            source = Source(stream, name, item.path, *options)
            if stream.encoding == "Windows-1252":
                log.info("%s is not UTF-8, and is read as Windows-1252.", name)
            format = FORMATS[kind or recognise(source)]
            records = format.read(source, raw)
            for record in _only(records, self.id, name) if self.id else records:
                source.held = 0
                if isinstance(record, Record):
                    record = self._prepared(record, source, format.has_rows)
                yield record, min(raw.tell(), item.size)
        if record is None:
            log.warning("%s: this file is empty, or holds no document", name)

    def _prepared(self, record: Record, source: Source, is_row: bool) -> Record:
        is_named_by_file = re.fullmatch(rf"{re.escape(source.stem)}(_\d+)?", record.document.id)
        # Rows are often numbered from 1 in every file.
        if (is_named_by_file or is_row) and source.path and not self.id:
            record = replace(record, file_stem=source.stem)
        if not record.document.text.strip():
            log.warning("%s: the document %r is empty", source.name, record.document.id)
        if self.reparse:
            return replace(record, document=record.document.without_annotation())
        return record


def _without_frames(error: InputError) -> InputError:
    """A caller may keep the error, whose tracebacks would keep all that was read of the file."""
    cause: BaseException | None = error
    while cause is not None:
        cause.__traceback__ = None
        cause = cause.__cause__ or cause.__context__
    return error


def _only(read: Iterable[Record | InputError], id_: str, name: str) -> list[Record | InputError]:
    records = list(islice(read, 2))
    if len(records) > 1:
        raise InputError(f"{name}: --id names one document, and this holds several")
    return [r.with_id(printable(id_)) if isinstance(r, Record) else r for r in records]


def make_reader(
    input_format: str | None,
    reparse: bool,
    ontonotes: PathLike | None,
    text_field: str | None = None,
    id_field: str | None = None,
    all_text: bool = False,
) -> Reader:
    if input_format not in (None, *INPUT_FORMATS):
        raise InputError(
            f"No input format {input_format!r}. There are: {', '.join(INPUT_FORMATS)}."
        )
    folder = Path(ontonotes) if ontonotes else None
    return Reader(
        input_format, reparse, folder, text_field=text_field, id_field=id_field, all_text=all_text
    )


def origins(inputs: Iterable[Input]) -> set[str]:
    """The files, as their documents name them in `source`."""
    return {printable(os.path.realpath(item.path)) for item in inputs if item.path}
