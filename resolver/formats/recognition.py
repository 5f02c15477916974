"""Tell a file's format from its content and, where that does not say, from its name."""

import re
import zipfile
from typing import IO

from kg.support.errors import InputError
from resolver.formats.everyday import tables
from resolver.formats.record import Source

# A text in one of these may quote any other format, so its name goes before its content.
_BY_NAME = {
    **{".csv": "csv", ".md": "markdown", ".markdown": "markdown", ".eml": "eml"},
    **{".html": "html", ".htm": "html", ".xhtml": "html", ".srt": "srt", ".vtt": "vtt"},
}
_AT_LAST = {
    **{".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".tsv": "tsv", ".tab": "tsv"},
    **{".conllu": "conllu", ".conllua": "conllua"},
}
_HTML_TAGS = "!doctype html|html|head|body|meta|div|p|h[1-6]|article|section|main|span|table|ul|ol"
_SIGNS = (
    ("webanno", r"\A\s*#FORMAT=WebAnno TSV 3|^#Text=.*\n\d+-1\t\d+-\d+\t"),
    ("jsonl", r'\A\s*(?:\[\s*)?\{\s*"'),
    ("conll2012", r"^# ?begin document"),
    ("conllua", r"^# ?global\.columns ?=.* IDENTITY\b|^\d+\s.*\s\(EntityID="),
    ("conllu", r"^# ?(?:sent_id ?=|newdoc\b|global\.)"),
    ("conllu", r"\A(?:#.*\n|[ \t]*\n)*1(?:-\d+)?(?:\t ?[^\t\n ]+(?: [^\t\n ]+)? ?){7,}\s*$"),
    ("isnotes", r"<markables[\s>]|<!DOCTYPE markables"),
    ("html", rf"(?is)\A\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*<(?:{_HTML_TAGS})[\s>]"),
    ("vtt", r"\A\s*WEBVTT\b"),
    ("srt", r"\A\s*\d+ *\n\d+:\d\d:\d\d[,.]\d+ *-->"),
    ("eml", r"(?i)\A(?:[\w-]+:.*\n(?:[ \t].*\n)*)*(?:mime-version|message-id|content-type):"),
)
_MARKDOWN = r"(?m)\A--- *\n[\w-]+:|^```|^\|? *:?-{3,}:? *\|"
_OTHER = r"(?i)\A\s*(?:<\?xml|<!doctype|\{\\rtf|#FORMAT=WebAnno)"
_IN_ARCHIVE = {"xl/workbook.xml": "xlsx", "word/document.xml": "docx"}


def packed_format(raw: IO[bytes], name: str) -> str | None:
    """Of a file that is not text, if it is one that can be read."""
    start, found = raw.read(5), None
    if start == b"%PDF-":
        found = "pdf"
    elif start.startswith(b"PK\x03\x04"):
        try:
            parts = zipfile.ZipFile(raw).namelist()
        except zipfile.BadZipFile as error:
            raise InputError(f"{name}: damaged archive ({error})") from error
        found = next((kind for part, kind in _IN_ARCHIVE.items() if part in parts), None)
    raw.seek(0)
    return found


def recognise(source: Source) -> str:
    if source.suffix in _BY_NAME:
        return _BY_NAME[source.suffix]
    start = source.start(20_000).replace("\r\n", "\n").replace("\r", "\n")
    for name, sign in _SIGNS:
        if re.search(sign, start, re.MULTILINE):
            return name
    if re.match(_OTHER, start):
        raise InputError(
            f"{source.name}: this is mark-up or a format that bridgegraph does not read. "
            "Save it as plain text, or use --input-format text."
        )
    if source.suffix in _AT_LAST:
        return _AT_LAST[source.suffix]
    if source.suffix != ".txt" and re.search(_MARKDOWN, start):
        return "markdown"
    return "csv" if source.text_field or tables.is_table(start) else "text"
