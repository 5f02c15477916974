"""CSV, TSV and XLSX: a document a row."""

import csv
import io
import logging
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, time
from itertools import chain, islice
from typing import IO, Any

from kg.languages.detection import named_language
from kg.support.errors import InputError
from resolver.analysis.document import Document
from resolver.formats.everyday import fields
from resolver.formats.everyday.extracted import check_archive, parsing
from resolver.formats.record import MAX_HELD, Record, Source

log = logging.getLogger("bridgegraph")
Row = tuple[int, list[str]]  # its line or row number, and its cells up to the last that is filled
DELIMITERS = ",;\t|"
MAX_TITLE = 20  # rows above the header


def _row(number: int, cells: Iterable[str]) -> Row:
    cleaned = [cell.replace("\r\n", "\n").replace("\r", "\n").strip() for cell in cells]
    while cleaned and not cleaned[-1]:
        cleaned.pop()
    return number, cleaned


def _names_text(cells: Sequence[str], wanted: str | None = None) -> bool:
    names = {fields.simplified(wanted)} if wanted else fields.TEXT_NAMES
    return any(fields.simplified(cell) in names for cell in cells)


def is_table(start: str) -> bool:
    """For a file whose name does not say: a header that names a text, and a row as wide."""
    for delimiter in DELIMITERS:
        with suppress(csv.Error):
            rows = list(islice(filter(any, csv.reader(io.StringIO(start), delimiter=delimiter)), 4))
            is_even = len(rows) > 1 and len({len(row) for row in rows}) == 1 and len(rows[0]) > 1
            # Prose has a space after each comma.
            if is_even and _names_text(rows[0]) and not any(c[:1] == " " for c in rows[0]):
                return True
    return False


def read_csv(source: Source) -> Iterator[Record | InputError]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_HELD))
    dialects = [(d, csv.QUOTE_MINIMAL) for d in DELIMITERS] + [("\t", csv.QUOTE_NONE)]
    delimiter, quoting = max(dialects, key=lambda dialect: _fit(source, *dialect))
    return _records(_csv_rows(source, delimiter, quoting), source, source.stem, "csv", delimiter)


def _csv_rows(source: Source, delimiter: str, quoting: Any) -> Iterator[Row]:
    lines = (f"{line.rstrip(' ')}\n" for _, line in source.lines())
    reader = csv.reader(
        lines, delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=True
    )
    first = 1
    try:
        for cells in reader:
            yield _row(first, cells)
            first, source.held = reader.line_num + 1, 0
    except csv.Error as error:
        raise source.fault(first, f"the quotes of this row do not pair up ({error})") from error


def _fit(source: Source, delimiter: str, quoting: Any) -> tuple[bool, bool, bool, int]:
    """How well the opening rows read in a dialect."""
    rows, is_sound = list[Row](), True
    try:
        rows += islice((row for row in _csv_rows(source, delimiter, quoting) if row[1]), 50)
    except InputError:
        is_sound = False
    at = _header(rows, source)
    header, widths = rows[at or 0][1] if rows else [], [len(c) for _, c in rows[at or 0 :]]
    is_split = len(header) > 1 and (at is not None or len(set(widths)) == 1)
    is_named = at is not None and _names_text(header, source.text_field)
    return is_named, is_split, is_sound, widths.count(len(header))


def _header(rows: Sequence[Row], source: Source) -> int | None:
    """The first of the rows that look most like column names. None if data comes first."""
    opening = [cells for _, cells in rows[: MAX_TITLE + 1]]
    naming = [
        at
        for at, cells in enumerate(opening)
        if _names_text(cells, source.text_field) and not _is_prose(cells)
    ]
    at = max(naming or range(len(opening)), key=lambda at: len(opening[at]), default=None)
    return None if at is None or _is_prose(opening[at]) else at


def _is_prose(cells: Sequence[str]) -> bool:
    """A survey's column may be named by a question, but none is named by a statement."""
    return any(cell.endswith((".", "!")) and len(cell.split()) > 2 for cell in cells)


def _records(
    rows: Iterable[Row], source: Source, stem: str, kind: str, delimiter: str = " "
) -> Iterator[Record | InputError]:
    filled = (row for row in rows if row[1])
    opening = list(islice(filled, fields.SAMPLE))
    if not opening:
        return
    at = _header(opening, source)
    header = [""] * max(len(cells) for _, cells in opening) if at is None else opening[at][1]
    names: list[str] = []
    for number, name in enumerate(header, 1):
        names.append(name if name and name not in names else f"{name} {number}".strip())
    opening = opening if at is None else opening[at + 1 :]
    sample = [dict(zip(names, cells, strict=False)) for _, cells in opening]
    chosen = fields.choose(names, sample, source, "column")
    for count, (number, cells) in enumerate(chain(opening, filled), 1):
        if len(cells) > len(names) and kind == "csv":
            yield source.fault(
                number,
                f"{len(cells)} cells under {len(names)} columns; a text that holds "
                f"{delimiter!r} needs quotes",
            )
            continue
        # A sheet may have notes beside its table.
        wider = [*names, *map(str, range(len(names) + 1, len(cells) + 1))]
        values = {name: cell for name, cell in zip(wider, cells, strict=False) if cell}
        text, id_ = values.pop(chosen.text, ""), values.pop(chosen.id or "", "")
        tags = (v for name, v in values.items() if name.lower() in ("language", "lang"))
        language = named_language(next(tags, ""))
        document = Document(
            id_ or f"{stem}_{count}", text, language, source.origin, metadata=values
        )
        yield Record(document, format=kind, is_numbered=not id_)


def read_xlsx(raw: IO[bytes], source: Source) -> Iterator[Record | InputError]:
    from openpyxl import load_workbook

    with parsing(source, "XLSX"):
        check_archive(raw, source, "xlsx")
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it lacks
            book = load_workbook(raw, read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        notes = [sheet for sheet in sheets if _is_note(sheet, source)]
        has_table = any(
            sheet not in notes and any(c for _, c in _sheet_rows(sheet)) for sheet in sheets
        )
        faults, has_read = {}, False
        for sheet in sheets:
            if has_table and sheet in notes:
                faults[sheet.title] = InputError(f"{source.name}: it holds no table")
                continue
            rows = _sheet_rows(sheet)
            stem = f"{source.stem}_{sheet.title}" if has_read else source.stem
            try:
                for record in _records(rows, source, stem, "xlsx"):
                    has_read = True
                    yield record
            except InputError as fault:
                faults[sheet.title] = fault
    if faults and not has_read:
        raise next(iter(faults.values()))
    for title, reason in faults.items():
        log.warning("Skipped the sheet %r of %s", title, reason)


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # programs state them wrongly
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        yield _row(number, map(_shown, cells))


def _is_note(sheet: Any, source: Source) -> bool:
    """Such as a cover sheet: a few lines, of which none names a column of text."""
    lines = list(islice((cells for _, cells in _sheet_rows(sheet) if cells), MAX_TITLE))
    is_short = 0 < len(lines) < MAX_TITLE
    return is_short and all(len(c) == 1 and not _names_text(c, source.text_field) for c in lines)


def _shown(value: object) -> str:
    """A cell as it would stand in CSV."""
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).replace("_x000D_", "")
