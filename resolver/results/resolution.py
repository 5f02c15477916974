"""A resolved document as users get it."""

from dataclasses import asdict, dataclass, field
from typing import Any

from kg.support.errors import InputError
from resolver.analysis.document import Offsets
from resolver.results import page, passages
from resolver.results.layers import LAYERS
from resolver.results.layers.concepts import Concept
from resolver.results.layers.facts import Fact
from resolver.results.layers.statements import Statement
from resolver.results.links import Link
from resolver.results.passages import CHUNK_SIZE, Chunk, Insertion
from resolver.results.places import Span


@dataclass(frozen=True)
class Entity:
    """A thing that a document mentions. Its id counts within the document."""

    id: str
    name: str
    type: str
    mentions: list[Span]
    # These are left out of `==`, so that an entity built without them still compares equal.
    aliases: list[str] = field(default_factory=list, compare=False)
    concepts: list[str] = field(default_factory=list, compare=False)  # their IRIs


@dataclass(frozen=True)
class Resolution:
    """A document with its bridging links, in the order of their anaphors, and its entities."""

    id: str
    language: str
    text: str
    links: list[Link]
    metadata: dict[str, Any] = field(default_factory=dict, compare=False)
    entities: list[Entity] = field(default_factory=list, compare=False)
    facts: list[Fact] = field(default_factory=list, compare=False)
    # These are what `enriched` and `chunks` work from, and no part of `to_dict`.
    # Users get each sentence as a plain `(start, end)`.
    sentences: list[tuple[int, int]] = field(default_factory=list, compare=False, repr=False)
    insertions: list[Insertion] = field(default_factory=list, compare=False, repr=False)
    negated: list[Span] = field(default_factory=list, compare=False)
    statements: list[Statement] = field(default_factory=list, compare=False)
    concepts: list[Concept] = field(default_factory=list, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format jsonl` writes."""
        lists = ("links", "entities", "negated", *(layer.name for layer in LAYERS))
        return {
            "id": self.id,
            "language": self.language,
            "text": self.text,
            "metadata": dict(self.metadata),
            **{name: [asdict(item) for item in getattr(self, name)] for name in lists},
        }

    def to_html(self) -> str:
        """The page that `--format html` writes."""
        return "".join(page.page([self.to_dict()]))

    def enriched(self, min_confidence: float | None = None) -> str:
        """The text with what it leaves unsaid in brackets, where that is likely right."""
        return passages.with_insertions(self.text, passages.likely(self.insertions, min_confidence))

    def chunks(self, size: int = CHUNK_SIZE, min_confidence: float | None = None) -> list[Chunk]:
        """Passages of whole sentences and up to `size` characters, each of which stands alone."""
        if not isinstance(size, int) or size < 1:
            raise InputError(f"The size of a chunk must be 1 character or more, not {size!r}.")
        entities = {e.id: {"id": e.id, "name": e.name, "type": e.type} for e in self.entities}
        insertions = passages.likely(self.insertions, min_confidence)
        sentences = [Offsets(start, end) for start, end in self.sentences]
        chunks = []
        for number, (start, end) in enumerate(passages.cut(self.text, sentences, size)):
            text, needed = self.text[start:end], passages.needed_in(start, end, insertions)
            depends_on = dict.fromkeys(insertion.entity for insertion in needed)
            chunk = Chunk(
                id=f"{self.id}#c{number}",
                document=self.id,
                start=start,
                end=end,
                text=text,
                enriched=passages.with_insertions(text, needed, start),
                metadata=dict(self.metadata),
                entities=[entities[entity_id] for entity_id in depends_on],
            )
            chunks.append(chunk)
        return chunks

    def _repr_html_(self) -> str:
        return page.framed(self.to_dict())
