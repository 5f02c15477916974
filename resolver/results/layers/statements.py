"""Statements: what a verb says of its arguments."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from kg.store import Row
from kg.store.reading import StoredDocument
from resolver.analysis.statements.finding import FoundStatement, in_order
from resolver.results.layers.base import Layer
from resolver.results.places import Places, Span


@dataclass(frozen=True)
class Argument:
    """`role` is `subject`, `object`, `attribute` or a preposition."""

    role: str
    phrase: Span


@dataclass(frozen=True)
class Statement:
    """A verb and its arguments. `state` is the "broken" of "is broken"; `sentence` is a number."""

    predicate: Span
    lemma: str
    negated: bool
    modality: str
    sentence: int
    arguments: list[Argument]
    state: str | None = None


_AS_FOUND = ("head_start", "head_end", "lemma", "state", "negated", "modality", "sentence")


class Statements(Layer[FoundStatement]):
    name = "statements"
    item = FoundStatement

    def mentions(self, item: FoundStatement) -> Iterable[int]:
        return (position for _, position in item.arguments)

    def for_users(self, item: FoundStatement, places: Places) -> Statement:
        text = places.document.text[item.start : item.end]
        return Statement(
            Span(item.start, item.end, item.head_start, item.head_end, text),
            item.lemma,
            item.negated,
            item.modality,
            item.sentence,
            [Argument(role, places.span(position)) for role, position in item.arguments],
            item.state or None,
        )

    def to_rows(
        self, items: Sequence[FoundStatement], places: Places, batch: int
    ) -> dict[str, list[Row]]:
        doc, text = places.document.id, places.document.text
        rows: dict[str, list[Row]] = {"Statement": [], "HAS_STATEMENT": [], "ARGUMENT": []}
        for number, item in enumerate(items):
            id_ = f"{doc}#t{number}"
            rows["Statement"].append(
                {"id": id_, "doc": doc, "batch": batch, "position": number}
                | {"text": text[item.start : item.end], "start_char": item.start}
                | {"end_char": item.end, **{name: getattr(item, name) for name in _AS_FOUND}}
            )
            rows["HAS_STATEMENT"].append({"source": f"{doc}#s{item.sentence}", "target": id_})
            rows["ARGUMENT"] += [
                {"source": id_, "target": places.entity_id(position), "role": role}
                | {"mention": places.markable_id(position)}
                | {"text": places.markables[position].text}
                | {"negated": places.markables[position].negated}
                for role, position in item.arguments
            ]
        return rows

    def from_rows(
        self, stored: StoredDocument, positions: Mapping[str, int]
    ) -> list[FoundStatement]:
        return [
            FoundStatement(
                start=row["start_char"],
                end=row["end_char"],
                arguments=in_order(
                    [(a["role"], positions[a["mention"]]) for a in row["arguments"]]
                ),
                **{name: row[name] for name in _AS_FOUND},
            )
            for row in stored.statements
        ]


STATEMENTS = Statements()
