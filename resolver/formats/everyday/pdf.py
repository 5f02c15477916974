"""PDF with a text layer."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import takewhile
from threading import Lock
from typing import IO
from unicodedata import normalize

from kg.languages import LANGUAGES
from kg.languages.frequencies import frequency
from kg.languages.lemmas import folded
from kg.support.errors import InputError
from resolver.analysis.document import MAX_CHARACTERS
from resolver.formats.everyday.extracted import parsing, record
from resolver.formats.record import Record, Source

log = logging.getLogger("bridgegraph")
MAX_PAGES = 3_000
MAX_HEAD = 3  # lines of a running head or foot
# PDFium joins the lines at a hyphen, and puts one of these in its place.
_JOINED = re.compile("[\ufffe\x02]")
_BROKEN_WORD = re.compile(r"(\w+)[-\xad]\n(\w+)")
_ONE_AT_A_TIME = Lock()  # PDFium is not safe in threads.
Pages = list[list[str]]


def read(raw: IO[bytes], source: Source) -> Iterator[Record]:
    with _ONE_AT_A_TIME, parsing(source, "PDF"):
        pages, metadata = _pages(raw, source)
    if not any(pages):
        raise InputError(f"{source.name}: this PDF has no text layer; if it is a scan, run OCR")
    if not all(pages):
        empty = sum(not page for page in pages)
        log.warning("%s: %d of its %d pages have no text layer.", source.name, empty, len(pages))
    pages = pages if source.all_text else _without_running_heads(pages)
    text = "\n".join(line for page in pages for line in page)
    text = re.sub("[\ufb00-\ufb06]", lambda ligature: normalize("NFKC", ligature[0]), text)
    yield record(source, "pdf", _with_whole_words(text), metadata)


def _pages(raw: IO[bytes], source: Source) -> tuple[Pages, dict[str, str]]:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(raw)
    except pypdfium2.PdfiumError as error:
        if error.err_code != pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise
        raise InputError(
            f"{source.name}: this PDF needs a password; save a copy without one"
        ) from error
    pages, size = [], 0
    with closing(document):
        if len(document) > MAX_PAGES:
            raise InputError(f"{source.name}: over the limit of {MAX_PAGES:,} pages; split it")
        for page in document:
            with closing(page):
                text = _JOINED.sub("-\n", page.get_textpage().get_text_range())
            pages.append([line.strip() for line in text.strip().splitlines()])
            if (size := size + len(text)) > MAX_CHARACTERS:
                raise InputError(
                    f"{source.name}: over the limit of {MAX_CHARACTERS:,} characters; split it"
                )
        about = {
            key.lower(): document.get_metadata_value(key) for key in ("Title", "Author", "Subject")
        }
    return pages, {key: value for key, value in about.items() if value}


def _without_running_heads(pages: Pages) -> Pages:
    """These are the lines at a page's edges that many pages have, but for their numbers."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    edges = Counter(
        each for page in pages for each in set(map(shape, page[:MAX_HEAD] + page[-MAX_HEAD:]))
    )

    numbers = {str(number + 1) for number in range(len(pages))}

    def is_repeated(line: str) -> bool:
        is_common = edges[shape(line)] > max(1, len(pages) / 3)
        return (is_common and not line.endswith(".")) or line in numbers

    def body(page: list[str]) -> list[str]:
        head, foot = (len(list(takewhile(is_repeated, x[:MAX_HEAD]))) for x in (page, page[::-1]))
        # Where nothing else is left, as in a batch of forms, the lines are the text itself.
        return page[head : len(page) - foot] or [line for line in page if not line.isdecimal()]

    return list(map(body, pages))


def _with_whole_words(text: str) -> str:
    """A word that a line broke loses its hyphen, unless the hyphen is its own."""
    words = set(re.findall(r"\w+(?:-\w+)*", folded(_BROKEN_WORD.sub(" ", text))))

    def is_a_word(word: str) -> bool:
        return word in words or any(frequency(word, code) for code in LANGUAGES)

    def whole(match: re.Match[str]) -> str:
        start, end = match.groups()
        if end in ("and", "or", "und", "oder"):  # pre- and post-war
            return match[0]
        one, other = folded(start), folded(end)
        is_compound = f"{one}-{other}" in words or (
            not is_a_word(one + other)
            # German writes its compounds as one word, and its nouns with a capital.
            and start.islower()
            and min(len(one), len(other)) > 2
            and is_a_word(one)
            and is_a_word(other)
        )
        is_plain = start[-1].islower() and end[0].islower()
        return start + end if is_plain and not is_compound else f"{start}-{end}"

    return _BROKEN_WORD.sub(whole, text)
