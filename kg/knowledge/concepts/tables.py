"""A table of parts and wholes: CSV, TSV or XLSX."""

import csv
import io
import re
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from kg.knowledge.concepts.contents import KIND_OF, PART_OF, Contents, Options
from kg.languages.lemmas import folded
from kg.support.errors import InputError
from kg.support.files import read_text, reading

PART, WHOLE, ALIASES, KIND, ID, LEVEL = "part", "whole", "aliases", "kind", "id", "level"
# For each role the headers that mean it, in English and German. A later group counts only where
# no column has a header of an earlier one.
HEADERS = {
    PART: (
        "part, part name, component, component name, child, child name, subassembly, teil, "
        "bauteil, einzelteil, komponente",
        "name, label, term, concept, item name, benennung, bezeichnung",
        "description, part description, item description, item, equipment, beschreibung",
    ),
    WHOLE: (
        "whole, part of, is part of, belongs to, parent, parent name, parent part, parent item, "
        "parent assembly, ganzes, teil von, gehört zu, übergeordnet",
        "parent id, whole id, parent part number, parent part no, parent number",
        "assembly, used in, baugruppe",
    ),
    ALIASES: (
        "alias, aliases, synonym, synonyms, also called, also known as, aka, other names, tag, "
        "tags, tag no, synonyme, aliase, kennzeichen",
    ),
    KIND: ("kind, kinds, kind of, is a, subclass of, art, oberbegriff", "type, class, typ, klasse"),
    ID: (
        "id, iri, uri, part id, child id",
        "part number, part no, p n, item number, item no, code, teilenummer, artikelnummer, nr",
    ),
    LEVEL: ("level, bom level, lvl, ebene, stufe",),
}
DELIMITERS = ",;\t|"
MAX_TITLE = 20  # rows above the header
_BETWEEN_VALUES = re.compile(r"[;|,\n]")
_IRI = re.compile(r"(?:https?://|urn:)[^\s<>\"{}|\\^`]+")
Rows = list[list[str]]


class Entry(NamedTuple):
    """One row's cells, by their roles."""

    part: str
    whole: str
    aliases: list[str]
    kinds: list[str]
    id: str
    level: str


def read_table(path: Path, options: Options) -> Contents:
    if unknown := sorted(options.columns.keys() - HEADERS.keys()):
        raise InputError(f"A column's role is one of {', '.join(HEADERS)}, not {unknown[0]!r}.")
    contents, entries, faults = Contents(), list[Entry](), []
    is_a_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    for rows in _sheets(path) if is_a_workbook else [csv_rows(read_text(path), path)]:
        try:
            entries += _entries(rows, options.columns)
        except ValueError as fault:
            faults.append(fault)
    if faults and not entries:
        raise InputError(f"{path}: {faults[0]}")
    contents.passed_over["sheets without a table of parts"] = len(faults)
    _Builder(entries, options, contents).build()
    return contents


def csv_rows(text: str, path: Path) -> Rows:
    """By the delimiter that splits the most of its opening lines."""

    def rows(delimiter: str, lines: str) -> Rows:
        stream = io.StringIO(lines, newline="")
        return [
            [cell.strip() for cell in cells]
            for cells in csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
        ]

    def fit(delimiter: str) -> tuple[bool, int]:
        opening = rows(delimiter, text[:20_000])
        is_named = any(len(_roles(cells)) > 1 for cells in opening[:MAX_TITLE])
        return is_named, sum(len(cells) > 1 for cells in opening)

    try:
        return rows(max(DELIMITERS, key=fit), text)
    except csv.Error as error:
        raise InputError(f"{path}: not a table ({error})") from error


def _sheets(path: Path) -> Iterator[Rows]:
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
            yield rows


def _shown(value: Any) -> str:
    is_whole_number = isinstance(value, float) and value.is_integer()
    return "" if value is None else str(int(value) if is_whole_number else value).strip()


def _simplified(header: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return " ".join(re.findall(r"[^\W_]+", folded(spaced)))


def _roles(header: list[str]) -> dict[str, list[int]]:
    """For each role that the header has, the columns that it may mean."""
    names, roles = [_simplified(cell) for cell in header], dict[str, list[int]]()
    for role, groups in HEADERS.items():
        for group in (group.split(", ") for group in groups):
            columns = [
                at for at, name in enumerate(names) if {name, name.removesuffix("s")} & set(group)
            ]
            if columns:
                roles.setdefault(role, columns)
    return roles


def _columns(rows: Rows, given: Mapping[str, str]) -> tuple[int, dict[str, list[int]]]:
    """The first row of data, and the columns of each role. Raises ValueError if unclear."""

    def named(cells: list[str], wanted: str) -> list[int]:
        return [at for at, cell in enumerate(cells) if _simplified(cell) == _simplified(wanted)]

    def likeness(at: int) -> tuple[int, int]:
        has_given = sum(bool(named(rows[at], wanted)) for wanted in given.values())
        return has_given, len(_roles(rows[at]))

    filled = [at for at, cells in enumerate(rows[:MAX_TITLE]) if any(cells)]
    if not filled:
        raise ValueError("it is empty")
    at = max(filled, key=likeness)
    has_header = likeness(at) > (0, 0)
    header = rows[at] if has_header else max(rows[:MAX_TITLE], key=lambda row: sum(map(bool, row)))
    roles = _roles(header)
    listed = ", ".join(repr(cell) for cell in header if cell)
    for role, wanted in given.items():
        by_number = (
            [int(wanted) - 1] if wanted.isdecimal() and 0 < int(wanted) <= len(header) else []
        )
        if not (columns := named(header, wanted) or by_number):
            raise ValueError(f"no column is named {wanted!r}. There are: {listed}")
        roles = {other: left for other in roles if (left := sorted({*roles[other]} - {*columns}))}
        roles[role] = columns
    if PART not in roles and ID in roles:
        roles[PART] = roles.pop(ID)
    if len(header) == 2 and PART not in roles and WHOLE in roles:
        roles[PART] = [1 - roles[WHOLE][0]]
    needed = [PART] if WHOLE not in roles and roles.keys() & {LEVEL, KIND} else [WHOLE, PART]
    for role in needed:
        if len(roles.get(role, ())) != 1:
            raise ValueError(
                f"it is unclear which column is the {role}, among {listed}. Name them, or give "
                "their numbers, with --column part=NAME --column whole=NAME"
            )
    return at + 1 if has_header else 0, roles


def _entries(rows: Rows, given: Mapping[str, str]) -> list[Entry]:
    first, roles = _columns(rows, given)

    def entry(cells: list[str]) -> Entry:
        def values(role: str) -> list[str]:
            return [cells[at] for at in roles.get(role, ()) if at < len(cells) and cells[at]]

        def several(role: str) -> list[str]:
            parts = (part.strip() for cell in values(role) for part in _BETWEEN_VALUES.split(cell))
            return list(filter(None, parts))

        part, whole, id_, level = ("".join(values(role)[:1]) for role in (PART, WHOLE, ID, LEVEL))
        level = "" if WHOLE in roles else level
        return Entry(part, whole, several(ALIASES), several(KIND), id_, level)

    # A long table may repeat its header on each page.
    header = rows[first - 1] if first else None
    return [entry(cells) for cells in rows[first:] if any(cells) and cells != header]


class _Builder:
    """A cell names a concept by its id, or else by its label or an alias."""

    def __init__(self, entries: list[Entry], options: Options, contents: Contents) -> None:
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

    def _named(self, cell: str) -> str:
        if folded(cell) not in self.known:
            iri = self.known[folded(cell)] = self.options.iri(folded(" ".join(cell.split())))
            self.contents.add_label(iri, cell)
        return self.known[folded(cell)]

    def build(self) -> None:
        contents, open_wholes = self.contents, list[tuple[int, str]]()
        for entry in self.entries:
            if not entry.part:
                contents.passed_over["rows without a part"] += 1
                continue
            iri = self._iri(entry)
            for label in (*_readings(entry.part), *entry.aliases):
                contents.add_label(iri, label)
            if entry.whole:
                contents.relate(PART_OF, iri, self._named(entry.whole))
            for kind in entry.kinds:
                contents.relate(KIND_OF, iri, self._named(kind))
            if (depth := _depth(entry.level)) is not None:
                open_wholes = [above for above in open_wholes if above[0] < depth]
                if open_wholes:
                    contents.relate(PART_OF, iri, open_wholes[-1][1])
                open_wholes.append((depth, iri))


def _readings(label: str) -> list[str]:
    """A bill of materials puts the noun first: SEAL, MECHANICAL."""
    noun, *modifiers = (part.strip() for part in label.split(","))
    return [label, f"{modifiers[0]} {noun}"] if modifiers else [label]


def _depth(level: str) -> int | None:
    """From a number, perhaps indented with dots, or from an outline such as 1.2.1."""
    numbers = re.findall(r"\d{1,9}", level)
    if len(numbers) > 1:
        return len(numbers)
    return int(numbers[0]) if numbers else None
