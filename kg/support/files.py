"""Reading text as people save it, and writing files whole or not at all."""

import gzip
import io
import lzma
import os
import shutil
import sys
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, TextIO, cast

import chardet

from kg.support.errors import InputError

MAX_PIPED = 256 << 20  # bytes; a pipe cannot be read twice, so it is kept in memory
SAMPLE = 4 << 20  # the bytes by which a file's encoding is told
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


class BinaryFileError(InputError):
    """A file that holds no text."""


def seekable(path: Path | None) -> IO[bytes]:
    """A file, or else all that a pipe holds. None is standard input."""
    if path and path.is_file():
        return path.open("rb")
    with path.open("rb") if path else nullcontext(sys.stdin.buffer) as pipe:
        data = pipe.read(MAX_PIPED + 1)
    if len(data) > MAX_PIPED:
        raise OSError(f"over the limit of {MAX_PIPED >> 20} MB for a pipe; name a file")
    return io.BytesIO(data)


def text_stream(raw: IO[bytes], name: str) -> TextIO:
    """A seekable file's text, decompressed if it is gzip or xz, with its line ends as they are."""
    magic = raw.read(6)
    raw.seek(0)
    if magic.startswith((b"\x1f\x8b", b"\xfd7zXZ\0")):
        raw = cast(IO[bytes], gzip.open(raw) if magic[0] == 0x1F else lzma.open(raw))  # noqa: SIM115
    sample = raw.read(SAMPLE).replace(b"\x1b", b" ")  # Colour codes would pass for binary data.
    guess = chardet.detect(sample, max_bytes=SAMPLE, include_encodings=ENCODINGS)
    if not (encoding := guess["encoding"]):
        raise BinaryFileError(f"{name}: not a text file, nor of a format that bridgegraph reads")
    raw.seek(0)
    return io.TextIOWrapper(raw, encoding.replace("ascii", "utf-8"), newline="")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read `path` into a message that names it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: its encoding changes midway; save it as UTF-8") from error
    except (EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{path}: damaged archive ({error})") from error


def read_text(path: Path) -> str:
    with reading(path), seekable(path) as raw:
        return text_stream(raw, str(path)).read()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch name for a file or a new folder, which becomes `path` only on success."""
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # a device or a pipe, such as /dev/stdout
        return
    path = path.resolve()
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        yield scratch
        if path.is_file():
            shutil.copymode(path, scratch)
        os.replace(scratch, path)  # noqa: PTH105
    except OSError as error:
        raise InputError(f"{path}: cannot write ({error.strerror or error})") from error
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch, ignore_errors=True)
        elif scratch.exists():
            scratch.unlink()


@contextmanager
def writing(path: Path | None) -> Iterator[TextIO]:
    """A UTF-8 stream to standard output, or to a file that appears only when it is complete."""
    if path is None:
        yield sys.stdout
        return
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name a file")
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        yield stream
