"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import gzip
import lzma
import os
import re
import shutil
import sys
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TextIO, cast

from kg.errors import InputError

_CONTROL = re.compile(r"[\x01-\x08\x0e-\x19\x1c-\x1f]")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class BinaryFileError(InputError):
    """A file that holds no text."""


def decode(data: bytes, name: str) -> str:
    """Text from UTF-8, from UTF-16 or UTF-32 with a byte-order mark, or from Windows-1252."""
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    for encoding in marked[:1] or ["utf-8-sig", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        controls = len(_CONTROL.findall(text, 0, 10_000))
        if "\0" not in text and controls <= min(len(text), 10_000) / 50:
            return text
    raise BinaryFileError(f"{name}: not a text file (binary, or in an encoding other than UTF-8)")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read `path` into a message that names it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except (EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{path}: damaged archive ({error})") from error


def unpacked(raw: IO[bytes]) -> IO[bytes]:
    """A seekable stream's content, decompressed if it is gzip or xz."""
    magic = raw.read(6)
    raw.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        return cast(IO[bytes], gzip.open(raw))
    return lzma.open(raw) if magic == b"\xfd7zXZ\0" else raw


def read_text(path: Path) -> str:
    with reading(path), path.open("rb") as raw:
        return decode(unpacked(raw).read(), str(path))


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
