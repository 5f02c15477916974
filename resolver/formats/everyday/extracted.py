"""What the readers of everyday documents share."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import IO, Any
from xml.parsers import expat

from kg.support.errors import InputError
from resolver.analysis.document import Document
from resolver.formats.record import Record, Source, printable

MAX_UNPACKED = {"docx": 100 << 20, "xlsx": 1 << 30}  # bytes; a workbook is read row by row


def record(source: Source, kind: str, text: str, metadata: Mapping[str, Any] = {}) -> Record:  # noqa: B006
    document = Document(
        source.stem, printable(text), source=source.origin, metadata=as_json(metadata)
    )
    return Record(document, format=kind)


def as_json(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """Dates become text. NaN and Infinity, which JSON does not have, become null."""
    written = json.dumps(dict(metadata), ensure_ascii=False, default=str, skipkeys=True)
    return dict(json.loads(printable(written), parse_constant=lambda _: None))


@contextmanager
def parsing(source: Source, kind: str) -> Iterator[None]:
    """Turn whatever a library raises for a damaged file into one message."""
    try:
        yield
    except (InputError, MemoryError, UnicodeDecodeError):
        raise
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise InputError(f"{source.name}: cannot read this as {kind} ({cause})") from error


def check_archive(raw: IO[bytes], source: Source, kind: str) -> None:
    """Refuse one that would grow too large. No more is read than the sizes that it states."""
    archive = zipfile.ZipFile(raw)
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED[kind]:
        limit = MAX_UNPACKED[kind] >> 20
        raise InputError(f"{source.name}: it unpacks to over the limit of {limit:,} MB; split it")
    for name in archive.namelist():
        with archive.open(name) as part:
            if _declares_entities(part):
                raise InputError(f"{source.name}: XML entity declarations are not accepted")


def _declares_entities(part: IO[bytes]) -> bool:
    """They come before the first element. A part that is no XML has none."""

    def stop(is_an_entity: bool, *_: object) -> None:
        raise StopIteration(is_an_entity)

    parser = expat.ParserCreate()
    parser.EntityDeclHandler, parser.StartElementHandler = partial(stop, True), partial(stop, False)
    try:
        parser.ParseFile(part)
    except StopIteration as stopped:
        return bool(stopped.value)
    except expat.ExpatError:
        pass
    return False
