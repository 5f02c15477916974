"""A row without an id is numbered by its place. Once stored, it keeps that number."""

import json
import logging
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, groupby

from kg.store import Store, documents
from kg.support.wording import counted
from resolver.formats.record import MAX_HELD, Record

log = logging.getLogger("bridgegraph")
PAGE = 500  # numbers that are looked up at once
LEAST_LIKENESS = 0.6  # the share of their words that two versions of a row have in common
_ROWS = (
    "UNWIND $ids AS wanted MATCH (d:Document {id: wanted}) WHERE d.source = $source "
    "RETURN d.id AS id, d.text AS text, d.metadata AS metadata"
)


def renumbered(
    store: Store, records: Iterable[Record], possible_ids: Callable[[Record], list[str]]
) -> Iterator[Record]:
    """`possible_ids` are those under which a record may have been stored."""

    for source, of_file in groupby(records, lambda record: record.document.source):
        tables: dict[str, _StoredRows] = {}
        for stem, rows in groupby(of_file, _table):
            if not (stem and store.format):
                yield from rows
                continue
            first = next(rows)
            if stem not in tables:
                tables[stem] = _StoredRows(store, source)
                tables[stem].read(list(map(_stem, possible_ids(first))), _number(first.document.id))
            yield from _in_groups(tables[stem], first, rows)  # noqa: B031 (it goes on from there)
        for stored in tables.values():
            stored.report_the_rest()


def _table(record: Record) -> str:
    """Nothing for a record with an id of its own. Each sheet of a workbook is a table."""
    return _stem(record.document.id) if record.is_numbered and record.file_stem else ""


def _in_groups(stored: "_StoredRows", first: Record, rest: Iterable[Record]) -> Iterator[Record]:
    """A row can be told from an edited one only once the rows after it are known."""
    held, size = [first], 0
    for record in rest:
        if size > MAX_HELD or not stored.free:
            yield from stored.numbered(held)
            held, size = [], 0
        held.append(record)
        size += len(record.document.text)
    yield from stored.numbered(held)


def _stem(id_: str) -> str:
    return id_.rpartition("_")[0]


def _number(id_: str) -> int:
    return int(id_.rpartition("_")[2])


def _keys(text: str, metadata: object) -> list[int]:
    """The whole row, and its text alone."""
    return [hash((text, json.dumps(metadata, sort_keys=True))), hash(text)]


@dataclass
class _StoredRows:
    """Those of one table, by their numbers."""

    store: Store
    source: str
    free: dict[int, str] = field(default_factory=dict)  # the ids that no row has claimed yet
    by_key: dict[int, deque[int]] = field(default_factory=lambda: defaultdict(deque))
    highest: int = 0
    previous: int = 0

    def _look_up(self, ids: list[str]) -> list[dict]:
        query = _ROWS if self.store.format > 1 else _ROWS.replace("d.metadata", "'{}'")
        return self.store.read(query, {"ids": ids, "source": self.source}).rows

    def read(self, stems: list[str], first: int) -> None:
        near = sorted({*range(1, 11), first})
        opening = self._look_up([f"{stem}_{number}" for stem in stems for number in near])
        for start in count(1, PAGE) if opening else ():
            stem = _stem(opening[0]["id"])
            rows = self._look_up([f"{stem}_{n}" for n in range(start, start + PAGE)])
            if not rows and start > first:
                break
            for row in sorted(rows, key=lambda row: _number(row["id"])):
                self.highest = _number(row["id"])
                self.free[self.highest] = row["id"]
                for key in _keys(row["text"], json.loads(row["metadata"] or "{}")):
                    self.by_key[key].append(self.highest)

    def numbered(self, records: list[Record]) -> Iterator[Record]:
        numbers = self._unchanged(records)
        reviewed = documents.decision_counts(self.store) if self.free else {}
        numbers |= self._edited(records, numbers, reviewed)
        for at, record in enumerate(records):
            # A new row replaces the one in its place, unless that has decisions.
            in_its_place = self.free.get(self.previous + 1)
            if at in numbers:
                number = self.previous = numbers[at]
            elif in_its_place and not reviewed.get(in_its_place):
                number = self.previous = self.previous + 1
                del self.free[number]
            else:
                number = self.highest = max(self.highest + 1, _number(record.document.id))
                self.previous += bool(in_its_place)
            yield record.with_id(f"{_stem(record.document.id)}_{number}")

    def _unchanged(self, records: list[Record]) -> dict[int, int]:
        """By its place, the number of each record that is stored as it is."""
        numbers: dict[int, int] = {}
        keys = [_keys(record.document.text, record.document.metadata) for record in records]
        for same in zip(*keys, strict=True):
            for at, key in enumerate(same):
                waiting = self.by_key.get(key, deque())
                while waiting and at not in numbers:
                    if self.free.pop(number := waiting.popleft(), None):
                        numbers[at] = number
        return numbers

    def _edited(
        self, records: list[Record], unchanged: dict[int, int], reviewed: dict[str, int]
    ) -> dict[int, int]:
        """The same for edited rows. Each stored row with decisions goes to the likest record."""
        ids = [id_ for id_ in self.free.values() if reviewed.get(id_)]
        if not ids:
            return {}
        stored = {
            _number(row["id"]): (set(row["text"].split()), json.loads(row["metadata"] or "{}"))
            for row in self._look_up(ids)
        }
        pairs = []
        for at in set(range(len(records))) - unchanged.keys():
            document = records[at].document
            words = set(document.text.split())
            for number, (theirs, metadata) in stored.items():
                # With other cells and in another place, it is another row however alike it reads.
                if metadata != document.metadata and number != _number(document.id):
                    continue
                likeness = len(words & theirs) / max(len(words), len(theirs), 1)
                pairs += [(-likeness, at, number)] if likeness >= LEAST_LIKENESS else []
        numbers: dict[int, int] = {}
        for _, at, number in sorted(pairs):
            if at not in numbers and number in self.free:
                del self.free[number]
                numbers[at] = number
        return numbers

    def report_the_rest(self) -> None:
        if self.free:
            log.warning(
                "%s no longer has %s, such as %s. `kg remove` drops what is stored.",
                self.source,
                counted(len(self.free), "stored row"),
                next(iter(self.free.values())),
            )
