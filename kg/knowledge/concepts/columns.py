"""Which column of a table holds the parts, which the wholes, and so on."""

import re
from collections.abc import Mapping

from kg.languages.lemmas import folded

PART, WHOLE, ALIASES, KIND, ID, LEVEL = "part", "whole", "aliases", "kind", "id", "level"
WHOLE_NAME = "whole_name"  # beside a whole that is given by its id
# For each role the headers that mean it, in English and German. A later group counts only where
# no column has a header of an earlier one.
HEADERS = {
    PART: (
        "part, part name, component, component name, child, child name, subassembly, teil, "
        "bauteil, einzelteil, komponente",
        "name, label, term, concept, item name, benennung, bezeichnung",
        "description, part description, component description, child description, "
        "item description, beschreibung",
        "item, equipment",
    ),
    WHOLE: (
        "whole, part of, is part of, belongs to, parent, parent part, parent item, "
        "parent assembly, ganzes, teil von, gehört zu, übergeordnet",
        "parent id, whole id, parent part number, parent part no, parent number",
        "assembly, used in, baugruppe",
    ),
    WHOLE_NAME: ("parent name, parent description, whole name",),
    ALIASES: (
        "alias, aliases, synonym, synonyms, also called, also known as, aka, other names, tag, "
        "tags, tag no, synonyme, aliase, kennzeichen",
    ),
    KIND: ("kind, kinds, kind of, is a, subclass of, art, oberbegriff", "type, class, typ, klasse"),
    ID: (
        "id, iri, uri, part id, child id, component id",
        "part number, part no, p n, item number, item no, code, teilenummer, artikelnummer, "
        "materialnummer, nr",
    ),
    LEVEL: ("level, bom level, lvl, ebene, stufe",),
}
MAX_TITLE = 20  # rows above the header
Rows = list[list[str]]


def _simplified(header: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return " ".join(re.findall(r"[^\W_]+", folded(spaced)))


def roles_of(header: list[str]) -> dict[str, list[int]]:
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


def find_columns(rows: Rows, given: Mapping[str, str]) -> tuple[int, dict[str, list[int]]]:
    """The first row of data, and the columns of each role. Raises ValueError if unclear."""

    def named(cells: list[str], wanted: str) -> list[int]:
        if wanted.isdecimal():  # It is a column's number, even if a cell has the same digits.
            return []
        return [at for at, cell in enumerate(cells) if _simplified(cell) == _simplified(wanted)]

    def likeness(at: int) -> tuple[int, int]:
        has_given = sum(bool(named(rows[at], wanted)) for wanted in given.values())
        return has_given, len(roles_of(rows[at]))

    filled = [at for at, cells in enumerate(rows[:MAX_TITLE]) if any(cells)]
    if not filled:
        raise ValueError("it is empty")
    at = max(filled, key=likeness)
    has_header = likeness(at) > (0, 0)
    header = rows[at] if has_header else max(rows[:MAX_TITLE], key=lambda row: sum(map(bool, row)))
    roles = roles_of(header)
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
    if WHOLE not in roles and WHOLE_NAME in roles:
        roles[WHOLE] = roles.pop(WHOLE_NAME)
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
