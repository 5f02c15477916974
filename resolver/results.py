"""What resolving a document yields."""

from dataclasses import asdict, dataclass, field
from typing import Any

from resolver.analysis.document import Analysis, Markable
from resolver.formats import html


@dataclass(frozen=True)
class Span:
    """A phrase and its head. Offsets are code points into the document's text."""

    start: int
    end: int
    head_start: int
    head_end: int
    text: str


@dataclass(frozen=True)
class Link:
    anaphor: Span
    antecedent: Span
    rule: str
    relation: str
    confidence: float
    evidence: dict[str, Any]


@dataclass(frozen=True)
class Resolution:
    """A document with its bridging links, in the order of their anaphors."""

    id: str
    language: str
    text: str
    links: list[Link]
    metadata: dict[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format jsonl` writes."""
        return asdict(self)

    def to_html(self) -> str:
        """The page that `--format html` writes."""
        return "".join(html.page([self.to_dict()]))

    def _repr_html_(self) -> str:
        return html.framed(self.to_dict())


@dataclass(frozen=True)
class Proposal:
    """A rule's pick for one anaphor. The two ends are positions of markables."""

    anaphor: int
    antecedent: int
    rule: str
    score: float
    relation: str
    confidence: float
    evidence: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    """All that is known of a resolved document; users get its `resolution`."""

    analysis: Analysis
    proposals: list[Proposal]
    chosen: list[Proposal]

    def resolution(self) -> Resolution:
        document, markables = self.analysis.document, self.analysis.markables
        links = [
            Link(
                span(markables[p.anaphor], document.text),
                span(markables[p.antecedent], document.text),
                p.rule,
                p.relation,
                p.confidence,
                p.evidence,
            )
            for p in self.chosen
        ]
        return Resolution(
            document.id, document.language or "", document.text, links, document.metadata
        )


def span(m: Markable, text: str) -> Span:
    return Span(m.start_char, m.end_char, m.head_start, m.head_end, text[m.start_char : m.end_char])
