"""DOCX, and PDF with a text layer."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from typing import IO
from unicodedata import normalize

from kg.support.errors import InputError
from resolver.analysis.document import MAX_CHARACTERS
from resolver.formats.everyday.extracted import check_unpacked_size, parsing, record
from resolver.formats.everyday.markup import visible_text
from resolver.formats.record import Record, Source

log = logging.getLogger("bridgegraph")
MAX_PAGES = 3_000
# It logs each flaw that it has read past.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read_docx(raw: IO[bytes], source: Source) -> Iterator[Record]:
    import mammoth

    with parsing(source, "DOCX"):
        check_unpacked_size(raw, source, "docx")
        html = mammoth.convert_to_html(raw, convert_image=lambda _: []).value
    yield record(source, "docx", visible_text(html, source)[0])


def read_pdf(raw: IO[bytes], source: Source) -> Iterator[Record]:
    from pypdf import PdfReader

    pages: list[list[str]] = []
    with parsing(source, "PDF"):
        pdf, size = PdfReader(raw), 0
        if pdf.is_encrypted and not pdf.decrypt(""):
            raise InputError(f"{source.name}: this PDF needs a password; save a copy without one")
        if len(pdf.pages) > MAX_PAGES:
            raise InputError(f"{source.name}: over the limit of {MAX_PAGES:,} pages; split it")
        for page in pdf.pages:
            pages.append([line.strip() for line in page.extract_text().strip().splitlines()])
            if (size := size + sum(map(len, pages[-1]))) > MAX_CHARACTERS:
                raise InputError(
                    f"{source.name}: over the limit of {MAX_CHARACTERS:,} characters; split it"
                )
        about = {key: getattr(pdf.metadata, key, None) for key in ("title", "author", "subject")}
    if not any(pages):
        raise InputError(f"{source.name}: this PDF has no text layer; if it is a scan, run OCR")
    if not all(pages):
        empty = sum(not page for page in pages)
        log.warning("%s: %d of its %d pages have no text layer.", source.name, empty, len(pages))
    yield record(source, "pdf", _prose(pages), {k: str(v) for k, v in about.items() if v})


def _prose(pages: list[list[str]]) -> str:
    """Without page numbers and running heads, and with words that lines broke made whole."""

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    edges = Counter(shape(line) for page in pages for line in {*page[:1], *page[-1:]})

    def is_furniture(line: str) -> bool:
        is_repeated = edges[shape(line)] > max(1, len(pages) / 3) and not line.endswith(".")
        return is_repeated or line.isdecimal()

    lines = [
        line
        for page in pages
        for at, line in enumerate(page)
        if not (at in (0, len(page) - 1) and is_furniture(line))
    ]
    text = re.sub("[\ufb00-\ufb06]", lambda m: normalize("NFKC", m[0]), "\n".join(lines))
    return re.sub(r"(?<=[a-zäöüß])[-\xad]\n(?!(?:and|or|und|oder)\b)(?=[a-zäöüß])", "", text)
