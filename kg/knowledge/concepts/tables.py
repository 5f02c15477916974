"""A table of parts and wholes: CSV, TSV or XLSX."""

import csv
import io
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from kg.knowledge.concepts.columns import (
    ALIASES,
    HEADERS,
    ID,
    KIND,
    LEVEL,
    MAX_TITLE,
    PART,
    WHOLE,
    WHOLE_NAME,
    Rows,
    find_columns,
    roles_of,
)
from kg.knowledge.concepts.contents import KIND_OF, PART_OF, Contents, Options
from kg.knowledge.concepts.keys import is_tag
from kg.languages.lemmas import folded
from kg.support.errors import InputError
from kg.support.files import read_text, reading

DELIMITERS = ",;\t|"
MAX_LISTED = 5
NO_VALUE = frozenset({"-", "--", "–", "—", "n/a", "#n/a", "none", "null"})
_BETWEEN_VALUES = re.compile(r"[;|\n]|(?<!\d),|,(?!\d)")  # but not in 1,5
_IRI = re.compile(r"(?:https?://|urn:)[^\s<>\"{}|\\^`]+")


class Entry(NamedTuple):
    """One row's cells, by their roles."""

    part: str
    whole: str
    whole_name: str
    aliases: list[str]
    kinds: list[str]
    id: str
    level: str


def read_table(path: Path, options: Options) -> Contents:
    if unknown := sorted(options.columns.keys() - HEADERS.keys()):
        raise InputError(f"A column's role is one of {', '.join(HEADERS)}, not {unknown[0]!r}.")
    contents, entries, faults = Contents(), list[Entry](), []
    is_a_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    tables = _sheets(path) if is_a_workbook else [("", csv_rows(read_text(path), path, True))]
    for title, rows in tables:
        where = f" of the sheet {title!r}" if title else ""
        try:
            first, roles = find_columns(rows, options.columns)
        except ValueError as fault:
            faults.append(fault)
            contents.passed_over[f"the sheet {title!r}, which has no table of parts"] = 1
            continue
        entries += _entries(rows, first, roles)
        if first:
            header = rows[first - 1]
            taken = (f"{role}={header[at]}" for role, places in roles.items() for at in places)
            contents.notes.append(f"Columns{where}: {', '.join(taken)}.")
    if faults and not entries:
        raise InputError(f"{path}: {faults[0]}")
    _Builder(entries, options, contents).build()
    return contents


def csv_rows(text: str, path: Path, is_complete: bool = False) -> Rows:
    """By the delimiter that splits the most of its opening lines."""

    def rows(delimiter: str, lines: str) -> Rows:
        stream = io.StringIO(lines, newline="")
        return [
            [cell.strip() for cell in cells]
            for cells in csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
        ]

    def fit(delimiter: str) -> tuple[bool, int]:
        opening = rows(delimiter, text[:20_000])
        is_named = any(len(roles_of(cells)) > 1 for cells in opening[:MAX_TITLE])
        return is_named, sum(len(cells) > 1 for cells in opening)

    try:
        delimiter = max(DELIMITERS, key=fit)
        # A quote that is never closed swallows all rows after it, and so this last one too.
        *table, last = rows(delimiter, f"{text}\nend")
    except csv.Error as error:
        raise InputError(f"{path}: not a table ({error})") from error
    if is_complete and last != ["end"]:
        raise InputError(f"{path}: a quote in row {len(table) + 1} is never closed")
    return table


def _sheets(path: Path) -> Iterator[tuple[str, Rows]]:
    from openpyxl import load_workbook

    with reading(path), path.open("rb") as raw, warnings.catch_warnings(action="ignore"):
        try:
            book = load_workbook(raw, data_only=True)
        except Exception as error:  # openpyxl lets through whatever its parts raise.
            raise InputError(f"{path}: not a readable workbook ({error})") from error
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        rows = [list(map(_shown, cells)) for cells in sheet.iter_rows(values_only=True)]
        # A whole is often written once, in a cell that spans the rows of its parts.
        for span in sheet.merged_cells.ranges:
            for cells in rows[span.min_row : span.max_row]:
                cells[span.min_col - 1] = rows[span.min_row - 1][span.min_col - 1]
        if any(map(any, rows)):
            yield sheet.title, rows


def _shown(value: Any) -> str:
    is_whole_number = isinstance(value, float) and value.is_integer()
    return "" if value is None else str(int(value) if is_whole_number else value).strip()


def _entries(rows: Rows, first: int, roles: Mapping[str, list[int]]) -> list[Entry]:
    def entry(cells: list[str]) -> Entry:
        def values(role: str) -> list[str]:
            filled = (cells[at] for at in roles.get(role, ()) if at < len(cells) and cells[at])
            return [cell for cell in filled if cell.lower() not in NO_VALUE]

        def several(role: str) -> list[str]:
            parts = (part.strip() for cell in values(role) for part in _BETWEEN_VALUES.split(cell))
            return list(filter(None, parts))

        def one(role: str) -> str:
            return "".join(values(role)[:1])

        level = "" if WHOLE in roles else one(LEVEL)
        return Entry(
            one(PART), one(WHOLE), one(WHOLE_NAME), several(ALIASES), several(KIND), one(ID), level
        )

    # A long table may repeat its header on each page.
    header = rows[first - 1] if first else None
    return [entry(cells) for cells in rows[first:] if any(cells) and cells != header]


class _Builder:
    """A cell names a concept by its id, or else by its label or an alias."""

    def __init__(self, entries: list[Entry], options: Options, contents: Contents) -> None:
        entries = _keyed_by_tags(entries)
        self.entries, self.options, self.contents = entries, options, contents
        self.known: dict[str, str] = {}
        for entry in reversed(entries):
            self.known |= dict.fromkeys(map(folded, entry.aliases), self._iri(entry))
        for column in (PART, ID):
            self.known |= {folded(getattr(e, column)): self._iri(e) for e in reversed(entries)}

    def _iri(self, entry: Entry) -> str:
        if _IRI.fullmatch(entry.id):
            return entry.id
        return self.options.iri(entry.id or folded(" ".join(entry.part.split())))

    def _named(self, cell: str, label: str = "") -> str:
        if folded(cell) not in self.known:
            iri = self.known[folded(cell)] = self.options.iri(folded(" ".join(cell.split())))
            self.contents.add_label(iri, label or cell)
        return self.known[folded(cell)]

    def build(self) -> None:
        contents, open_wholes = self.contents, list[tuple[int, str]]()
        self._note_odd_ids()
        is_an_outline = any(re.search(r"\d\.\d*[1-9]", entry.level) for entry in self.entries)
        for entry in self.entries:
            if not entry.part:
                contents.passed_over["rows without a part"] += 1
                continue
            iri = self._iri(entry)
            for label in (*_readings(entry.part), *entry.aliases):
                contents.add_label(iri, label)
            if whole := entry.whole or entry.whole_name:
                contents.relate(PART_OF, iri, self._named(whole, entry.whole_name))
            for kind in entry.kinds:
                contents.relate(KIND_OF, iri, self._named(kind))
            # A level is a number, perhaps indented with dots, or an outline such as 1.2.1.
            if numbers := re.findall(r"\d{1,9}", entry.level):
                depth = len(numbers) if is_an_outline else int(numbers[0])
                open_wholes = [above for above in open_wholes if above[0] < depth]
                if open_wholes:
                    contents.relate(PART_OF, iri, open_wholes[-1][1])
                open_wholes.append((depth, iri))

    def _note_odd_ids(self) -> None:
        labels = defaultdict(set)
        for entry in (entry for entry in self.entries if entry.id and entry.part):
            labels[entry.id].add(folded(entry.part))
        unknown = {
            entry.whole
            for entry in self.entries
            if entry.id and not entry.whole_name and folded(entry.whole) not in self.known
            if any(map(str.isdigit, entry.whole))
        }
        for what, ids in (
            ("These ids have several labels", {id_ for id_ in labels if len(labels[id_]) > 1}),
            ("These wholes have no row of their own", unknown),
        ):
            if ids:
                more = ", ..." if len(ids) > MAX_LISTED else "."
                self.contents.notes.append(f"{what}: {', '.join(sorted(ids)[:MAX_LISTED])}{more}")


def _keyed_by_tags(entries: list[Entry]) -> list[Entry]:
    """Two rows with one label and two tags are two machines: the fans F-1 and F-2."""

    def tag(entry: Entry) -> str:
        tags = list(filter(is_tag, entry.aliases))
        return tags[0] if len(tags) == 1 else ""

    tags = defaultdict(set)
    for entry in filter(tag, entries):
        tags[folded(entry.part)].add(tag(entry))
    return [
        entry._replace(id=tag(entry))
        if not entry.id and len(tags[folded(entry.part)]) > 1
        else entry
        for entry in entries
    ]


def _readings(label: str) -> list[str]:
    """A bill of materials puts the noun first: SEAL, MECHANICAL."""
    noun, *modifiers = (part.strip() for part in label.split(","))
    return [label, f"{modifiers[0]} {noun}"] if modifiers else [label]
