"""Every format, and what it can do. To add one, write its module and give it an entry here.

`resolve --help` imports this file, so readers and writers are named, and imported only when used.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import IO, TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from kg.support.errors import InputError
    from resolver.formats.record import Record, Source
    from resolver.formats.writer_input import Enriching, Results


@dataclass(frozen=True)
class Signs:
    """How a file is known to be of a format. The fields are in the order in which they count."""

    magic: bytes = b""  # what a binary file starts with
    archive_part: str = ""  # what a ZIP archive holds
    # A text of such a format may quote any other, so its ending goes before its content.
    sure_endings: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()  # for the start of a text, where ^ is the start of any line
    endings: tuple[str, ...] = ()
    weak_patterns: tuple[str, ...] = ()  # these do not count in a file that is named .txt


@dataclass(frozen=True)
class Format:
    """A reader and a writer are named as `module:function`, within `resolver.formats`."""

    reader: str = ""
    signs: Signs = Signs()
    has_rows: bool = False  # its documents are rows, whose ids may recur in other files
    writer: str = ""
    suffix: str = ""  # of the files that are written into a folder
    needs_tokens: bool = True  # whether writing needs a stored document's tokens
    one_document_a_file: bool = False
    replaces_links: bool = False  # it keeps an input's annotation, all but the bridging links
    holds_reviews: bool = False  # `resolve review export` can write gold in it

    @property
    def is_binary(self) -> bool:
        return bool(self.signs.magic or self.signs.archive_part)

    def read(
        self, source: "Source", raw: IO[bytes] | None = None
    ) -> "Iterable[Record | InputError]":
        """The reader of a binary format is given the file's bytes too."""
        reader = resolve_name(f"resolver.formats.{self.reader}")
        return reader(raw, source) if self.is_binary else reader(source)

    def write(self, stream: TextIO, results: "Results", options: "Enriching") -> None:
        resolve_name(f"resolver.formats.{self.writer}")(stream, results, options)


_HTML_TAGS = "!doctype html|html|head|body|meta|div|p|h[1-6]|article|section|main|span|table|ul|ol"
_HTML = rf"(?is)\A\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?:(?!-->).)*-->\s*)*<(?:{_HTML_TAGS})[\s>]"
_MAIL = r"(?i)\A(?:[\w-]+:.*\n(?:[ \t].*\n)*)*(?:mime-version|message-id|content-type):"

# The order matters twice. The first output format and the first for reviews are the defaults, and
# a text that fits the patterns of two formats is of the earlier: CoNLL-UA also looks like CoNLL-U.
FORMATS: dict[str, Format] = {
    "text": Format(reader="everyday.text:read"),
    "table": Format(writer="table:write", suffix=".txt"),
    "jsonl": Format(
        reader="jsonl:read",
        signs=Signs(patterns=(r'\A\s*(?:\[\s*)?\{\s*"',), endings=(".jsonl", ".ndjson", ".json")),
        writer="resolution_writers:write_jsonl",
        suffix=".jsonl",
        needs_tokens=False,
        holds_reviews=True,
    ),
    "webanno": Format(
        reader="webanno:read",
        signs=Signs(patterns=(r"\A\s*#FORMAT=WebAnno TSV 3", r"^#Text=.*\n\d+-1\t\d+-\d+\t")),
        writer="webanno_writer:write",
        suffix=".tsv",
        one_document_a_file=True,
        replaces_links=True,
        holds_reviews=True,
    ),
    "conll2012": Format(reader="conll2012:read", signs=Signs(patterns=(r"^# ?begin document",))),
    "conllua": Format(
        reader="conllua:read",
        signs=Signs(
            patterns=(r"^# ?global\.columns ?=.* IDENTITY\b", r"^\d+\s.*\s\(EntityID="),
            endings=(".conllua",),
        ),
        writer="conllua_writer:write",
        suffix=".conllua",
        replaces_links=True,
    ),
    "conllu": Format(
        reader="conllu:read",
        signs=Signs(
            patterns=(
                r"^# ?(?:sent_id ?=|newdoc\b|global\.)",
                r"\A(?:#.*\n|[ \t]*\n)*1(?:-\d+)?(?:\t ?[^\t\n ]+(?: [^\t\n ]+)? ?){7,}\s*$",
            ),
            endings=(".conllu",),
        ),
        writer="conllu_writer:write",
        suffix=".conllu",
        replaces_links=True,
        holds_reviews=True,
    ),
    "isnotes": Format(
        reader="isnotes:read", signs=Signs(patterns=(r"<markables[\s>]", r"<!DOCTYPE markables"))
    ),
    "csv": Format(
        reader="everyday.tables:read_csv", signs=Signs(sure_endings=(".csv",)), has_rows=True
    ),
    "tsv": Format(
        reader="everyday.tables:read_csv", signs=Signs(endings=(".tsv", ".tab")), has_rows=True
    ),
    "xlsx": Format(
        reader="everyday.tables:read_xlsx",
        signs=Signs(archive_part="xl/workbook.xml"),
        has_rows=True,
    ),
    "html": Format(
        reader="everyday.markup:read_html",
        signs=Signs(sure_endings=(".html", ".htm", ".xhtml"), patterns=(_HTML,)),
        writer="resolution_writers:write_html",
        suffix=".html",
        needs_tokens=False,
    ),
    "markdown": Format(
        reader="everyday.markup:read_markdown",
        signs=Signs(
            sure_endings=(".md", ".markdown"),
            weak_patterns=(r"\A--- *\n[\w-]+:", r"^```", r"^\|? *:?-{3,}:? *\|"),
        ),
    ),
    "vtt": Format(
        reader="everyday.subtitles:read_vtt",
        signs=Signs(sure_endings=(".vtt",), patterns=(r"\A\s*WEBVTT\b",)),
    ),
    "srt": Format(
        reader="everyday.subtitles:read_srt",
        signs=Signs(sure_endings=(".srt",), patterns=(r"\A\s*\d+ *\n\d+:\d\d:\d\d[,.]\d+ *-->",)),
    ),
    "eml": Format(
        reader="everyday.mail:read", signs=Signs(sure_endings=(".eml",), patterns=(_MAIL,))
    ),
    "docx": Format(reader="everyday.word:read", signs=Signs(archive_part="word/document.xml")),
    "pdf": Format(reader="everyday.pdf:read", signs=Signs(magic=b"%PDF-")),
    "enriched": Format(writer="resolution_writers:write_enriched", suffix=".txt"),
    "chunks": Format(writer="resolution_writers:write_chunks", suffix=".jsonl"),
}
