"""What a reader yields: a document for the systems, and the rest of its file kept apart."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Self, TextIO

from kg.support.errors import InputError
from resolver.analysis.document import Document, Extent, Token

MAX_HELD = 32_000_000  # characters of a file for one document, with all its annotation
LINE_COST = 10  # what a line counts besides its characters, which bounds the number of lines too
_TOO_LONG = f"over the limit of {MAX_HELD:,} characters for one document in its file; split it"


COMPLETE, PARTIAL = "complete", "partial"
NOT_BRIDGING = "not_bridging"  # the `infstat` of a phrase whose link a reviewer rejected
# Words in the subtypes of GUMBridge, CorefUD and ISNotes, and the relation that each stands for.
_RELATION_BY_WORD = {
    "compar": "comparison",
    "meron": "part",
    "part": "part",
    "property": "attribute",
    "attribute": "attribute",
    "set": "set",
    "member": "set",
    "element": "set",
}


def relation_of(subtype: str) -> str | None:
    relations = (
        relation for word, relation in _RELATION_BY_WORD.items() if word in subtype.lower()
    )
    return next(relations, "associative") if subtype else None


@dataclass
class Gold:
    """Annotation for training, scoring and writing back. No system sees it while it resolves."""

    document: Document  # whose tokens the extents count
    mentions: set[Extent] = field(default_factory=set)
    coreferent: list[tuple[Extent, Extent]] = field(default_factory=list)
    antecedents: dict[Extent, list[Extent]] = field(default_factory=dict)  # by bridging anaphor
    subtypes: dict[Extent, str] = field(default_factory=dict)
    split: list[tuple[Extent, Extent]] = field(default_factory=list)  # plural mention, a part
    features: dict[Extent, dict[str, str]] = field(default_factory=dict)
    word_features: dict[int, dict[str, str]] = field(default_factory=dict)
    genre: str = ""
    # Whether mentions that are not joined are known to be different things.
    has_entities: bool = True
    review: str = ""  # for gold from `resolve review`: `complete` or `partial`

    def covers(self, mention: Extent | None) -> bool:
        """Whether it is known if this is an anaphor. A partial review knows only what it names."""
        if self.review != PARTIAL or mention in self.antecedents:
            return True
        return mention is not None and self.features.get(mention, {}).get("infstat") == NOT_BRIDGING

    def chain(self, mentions: Sequence[Extent]) -> None:
        self.coreferent += zip(mentions, mentions[1:], strict=False)

    def entities(self) -> dict[Extent, Extent]:
        """For each mention, the first mention of its entity."""
        groups = {mention: [mention] for mention in self.mentions}
        for one, other in self.coreferent:
            small, large = sorted((groups[one], groups[other]), key=len)
            if small is not large:
                large += small
                groups.update(dict.fromkeys(small, large))
        firsts = {id(group): min(group) for group in {id(g): g for g in groups.values()}.values()}
        return {mention: firsts[id(group)] for mention, group in groups.items()}


@dataclass(frozen=True)
class Record:
    document: Document
    gold: Gold | None = None
    format: str = "text"
    original: str = ""  # the document's part of its file, for writers of the same format
    file_stem: str = ""  # set if the id may be lengthened by it, to tell it from another file's
    is_numbered: bool = False  # its id is only its place among the rows of its file

    def with_id(self, id_: str) -> "Record":
        if id_ == self.document.id:
            return self
        gold = self.gold and replace(self.gold, document=replace(self.gold.document, id=id_))
        return replace(self, document=replace(self.document, id=id_), gold=gold)


@dataclass
class Source:
    """A file's content, and how to refer to it. Read by lines, it may be of any size."""

    stream: TextIO
    name: str  # as the user wrote it
    path: Path | None = None  # None for standard input
    ontonotes: Path | None = None
    text_field: str | None = None
    id_field: str | None = None
    all_text: bool = False  # also what is not the document's own: menus, quotations, running heads
    held: int = 0  # the characters that `lines` has given since the last whole document

    @classmethod
    def of(cls, text: str, name: str, path: Path | None = None) -> Self:
        return cls(io.StringIO(text, newline=""), name, path)

    @property
    def origin(self) -> str:
        return printable(str(self.path.resolve())) if self.path else "-"

    @property
    def _unpacked(self) -> Path:
        path = self.path or Path("stdin")
        return Path(path.stem) if path.suffix.lower() in (".gz", ".xz") else path

    @property
    def stem(self) -> str:
        return printable(self._unpacked.stem)

    @property
    def suffix(self) -> str:
        return self._unpacked.suffix.lower()

    def start(self, length: int) -> str:
        self.stream.seek(0)
        return self.stream.read(length)

    def whole(self) -> str:
        text = self.start(MAX_HELD + 1)
        if len(text) > MAX_HELD:
            raise InputError(f"{self.name}: {_TOO_LONG}")
        return text

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered from 1, without their ends."""
        self.stream.seek(0)
        self.held = 0
        for number, line in enumerate(iter(partial(self.stream.readline, MAX_HELD + 1), ""), 1):
            self.held += len(line) + LINE_COST
            if self.held > MAX_HELD:
                raise self.fault(number, f"{_TOO_LONG}. The rest of the file is not read.")
            yield number, line.rstrip("\r\n")

    def single_lines(self) -> Iterator[tuple[int, str | InputError]]:
        """As `lines`, where each is a document. One that is too long does not end the file."""
        self.stream.seek(0)
        read = partial(self.stream.readline, MAX_HELD + 1)
        for number, line in enumerate(iter(read, ""), 1):
            if len(line) + LINE_COST <= MAX_HELD:
                yield number, line.rstrip("\r\n")
                continue
            while line and not line.endswith(("\n", "\r")):
                line = read()
            yield number, self.fault(number, _TOO_LONG)

    def fault(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}:{line}: {cause}")


def printable(name: str) -> str:
    """A file name may hold bytes that are no text."""
    return name.encode("utf-8", "backslashreplace").decode()


def from_sentences(id_: str, sentences: Iterable[Sequence[Token]], source: Source) -> Document:
    """A document of tokens that come without a text: spaces join them, a sentence a line."""
    tokens: list[Token] = []
    starts, lines, offset = [], [], 0
    for sentence in filter(None, sentences):
        starts.append(len(tokens))
        lines.append(" ".join(token.form for token in sentence))
        for token in sentence:
            head = None if token.head is None else starts[-1] + token.head
            tokens.append(token._replace(start=offset, end=offset + len(token.form), head=head))
            offset += len(token.form) + 1
    document = Document(id_, "\n".join(lines), source=source.origin)
    return replace(document, tokens=tuple(tokens), sentences=tuple(starts))


def at_full_stops(tokens: Sequence[Token]) -> list[Sequence[Token]]:
    """Sentences, for a file that marks none."""
    stops = {at for at, token in enumerate(tokens, 1) if token.form in (".", "?", "!")}
    return [tokens[a:b] for a, b in pairwise(sorted({0, *stops, len(tokens)}))]


def without_controls(text: str) -> str:
    """For formats that have no escape for them. Offsets stay as they are."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029]", " ", text)
