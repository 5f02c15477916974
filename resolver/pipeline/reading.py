"""Turn what the store's reader gives into documents and outcomes again."""

import json
from bisect import bisect_left, bisect_right
from dataclasses import MISSING, fields, replace

from kg.store import Row
from kg.store.reading import StoredDocument
from resolver.analysis.document import Analysis, Document, Extent, Markable
from resolver.pipeline.parses import unpack
from resolver.results import Outcome, Proposal

# For a markable from an earlier release, or one that the user made in Cypher.
_BLANK = {
    f.name: f.type() if f.default is MISSING and callable(f.type) else f.default
    for f in fields(Markable)
}


def document_of(stored: StoredDocument) -> Document:
    """Without tokens if it was stored in format 1, and has not been given them since."""
    d = stored.properties
    document = Document(d["id"], d["text"], d["language"], d.get("source", ""))
    document = replace(document, metadata=json.loads(d.get("metadata", "{}")))
    return replace(unpack(d["parse"], document), parsed_by=d["model"]) if "parse" in d else document


def token_extents(document: Document, spans: list[tuple[int, int]]) -> list[Extent]:
    """The tokens that each span of characters touches."""
    starts, ends = ([getattr(t, side) for t in document.tokens or ()] for side in ("start", "end"))
    firsts = [min(bisect_right(ends, start), len(ends) - 1) for start, _ in spans]
    return [
        (first, max(bisect_left(starts, end), first + 1))
        for first, (_, end) in zip(firsts, spans, strict=True)
    ]


def has_its_words(m: Markable, document: Document) -> bool:
    """Whether a markable's word numbers count this document's tokens."""
    tokens = document.tokens or ()
    if not 0 <= m.first_word <= m.last_word < len(tokens):
        return False
    return (tokens[m.first_word].start, tokens[m.last_word].end) == (m.start_char, m.end_char)


def markables_of(stored: StoredDocument) -> list[Markable]:
    rows: list[Row] = [
        {name: row.get(name, blank) for name, blank in _BLANK.items()} | {"position": at}
        for at, row in enumerate(stored.markables.values())
    ]
    return [Markable(**row) for row in rows]


def outcome_of(stored: StoredDocument) -> Outcome:
    document, markables = document_of(stored), markables_of(stored)
    if document.tokens and (astray := [m for m in markables if not has_its_words(m, document)]):
        extents = token_extents(document, [(m.start_char, m.end_char) for m in astray])
        for m, (first, stop) in zip(astray, extents, strict=True):
            m.first_word, m.last_word = first, stop - 1
            m.sentence = bisect_right(document.sentences, first) - 1
    positions = {id_: at for at, id_ in enumerate(stored.markables)}

    def proposal(edge: Row) -> Proposal:
        return as_proposal(edge, *(positions[edge[end]["id"]] for end in ("anaphor", "antecedent")))

    return Outcome(
        Analysis(document, markables, stored.properties.get("model", "")),
        [proposal(edge) for edge in stored.proposals],
        [proposal(edge) for edge in stored.links],
    )


def as_proposal(edge: Row, anaphor: int, antecedent: int) -> Proposal:
    values = (edge[name] for name in ("rule", "score", "relation", "confidence", "evidence"))
    return Proposal(anaphor, antecedent, *values)
