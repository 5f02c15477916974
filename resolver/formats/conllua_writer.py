"""Write CoNLL-UA, as the Universal Anaphora scorer reads it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count, pairwise

from resolver.analysis.document import Extent
from resolver.formats.conllua import (
    BRIDGING,
    COLUMNS,
    IDENTITY,
    NOM_SEM,
    TYPES,
    Bracket,
    brackets,
    cells_of,
    is_word,
)
from resolver.formats.overlay import Overlay, overlay
from resolver.formats.record import Record, Source, without_controls
from resolver.results import Outcome

HEADER = f"# global.columns = {COLUMNS}\n"
# ARRAU's relations. It has none for an attribute but that of what a thing has.
_RELATIONS = {"part": "poss", "attribute": "poss", "set": "subset", "comparison": "other"}
_NOT_REFERRING = ("expletive", "predicate", "quantifier", "coordination", "idiom")
_ARRAU_TYPES = {ours: theirs for theirs, ours in TYPES.items()}


def write(record: Record, outcome: Outcome) -> str:
    """One document, without the `HEADER` of its file."""
    view = overlay(record, outcome)
    if not view.document.tokens:
        return ""
    lines = record.original.split("\n") if record.format == "conllua" else _bare(view)
    lines = [line for line in lines if not line.startswith("# global.columns")]
    if not any(re.match(r"#\s*newdoc id", line) for line in lines):
        lines.insert(0, f"# newdoc id = {' '.join(without_controls(view.document.id).split())}")
    words = [(at, line) for at, line in enumerate(lines) if is_word(line)]
    markables = _Markables(brackets(words, IDENTITY, Source.of("", "output")), view)
    columns = {IDENTITY: markables.listed, BRIDGING: list[Bracket]()}
    if record.format != "conllua":
        markables.add_annotation()
    for chain in view.chains:
        for extent in chain:
            markables.at(extent, markables.at(chain[0])["EntityID"])
    for anaphor, antecedent, relation in view.bridges:
        source, target = markables.at(anaphor), markables.at(antecedent)
        values = {
            "MarkableID": source["MarkableID"],
            "Rel": _RELATIONS.get(relation, "undersp-rel"),
        }
        values |= {"MentionAnchor": target["MarkableID"], "EntityAnchor": target["EntityID"]}
        columns[BRIDGING].append(Bracket(values, 0, [anaphor]))
    if record.format != "conllua":
        columns[NOM_SEM] = markables.typed()
    rows = [(cells_of(line) + ["_"] * NOM_SEM)[: NOM_SEM + 1] for _, line in words]
    for column, own in columns.items():
        for row, cell in zip(rows, _column(own, len(rows)), strict=True):
            row[column] = cell
    for (at, _), row in zip(words, rows, strict=True):
        lines[at] = "\t".join(row)
    return "\n".join(lines).strip("\n") + "\n\n"


def _cell(text: str) -> str:
    """The scorer splits a line at any space."""
    return "_".join(without_controls(text).split()) or "_"


def _value(text: str) -> str:
    return re.sub(r"[()|]", "_", _cell(text))


def _bare(view: Overlay) -> list[str]:
    """Words are numbered through the document. The trees are left out, as they may not be UD."""
    document, lines = view.document, []
    tokens = document.tokens or ()
    shared = Counter(token[:2] for token in tokens)  # the words of a contraction have one span
    for number, (first, stop) in enumerate(pairwise((*document.sentences, len(tokens))), 1):
        words = [
            _cell(t.form if shared[t[:2]] > 1 else document.text[t.start : t.end])
            for t in tokens[first:stop]
        ]
        lines += [f"# sent_id = {_cell(document.id)}-{number}", f"# text = {' '.join(words)}"]
        lines += [f"{at}\t{word}" + "\t_" * 13 for at, word in enumerate(words, first + 1)]
        lines.append("")
    return lines


class _Markables:
    def __init__(self, listed: list[Bracket], view: Overlay) -> None:
        self.listed, self.view = listed, view
        self.known = {markable.extent: markable.values for markable in listed}
        names = {value for markable in listed for value in markable.values.values()}
        self.ids = (f"markable_{n}" for n in count(1) if f"markable_{n}" not in names)
        self.entities = (str(n) for n in count(1) if not {str(n), f"{n}-Pseudo"} & names)

    def at(self, extent: Extent, entity: str | None = None) -> dict[str, str]:
        """A markable's values. It is made if it is new, with an entity of its own by default."""
        if extent not in self.known:
            head = self.view.heads.get(extent, extent[1] - 1)
            self.known[extent] = {
                "EntityID": entity or next(self.entities),
                "MarkableID": next(self.ids),
                "Min": str(head + 1),
                "SemType": "do" if entity else "dn",
            }
            self.listed.append(Bracket(self.known[extent], 0, [extent]))
        return self.known[extent]

    def add_annotation(self) -> None:
        """The mentions, coreference and split antecedents of an input in another format."""
        gold = self.view.gold
        for extent, first in sorted(gold.entities().items()):
            values = self.at(extent, None if extent == first else self.known[first]["EntityID"])
            if (kind := gold.features.get(extent, {}).get("SemType")) in _NOT_REFERRING:
                values["SemType"] = str(kind)
                values["EntityID"] += "-Pseudo" * (extent == first)
        for whole, part in gold.split:
            wholes = [self.at(part).get("ElementOf"), self.at(whole)["EntityID"]]
            self.at(part)["ElementOf"] = ",".join(filter(None, wholes))

    def typed(self) -> list[Bracket]:
        return [
            Bracket(
                {"MarkableID": own["MarkableID"], "Entity_Type": _value(_ARRAU_TYPES.get(t, t))},
                0,
                [extent],
            )
            for extent, own in self.known.items()
            if (t := self.view.types.get(extent))
        ]


def _column(markables: Sequence[Bracket], size: int) -> list[str]:
    """Each word's cell: what closes there, then what opens, the longer first."""
    opening = defaultdict(list)
    for markable in markables:
        for first, stop in markable.parts:
            opening[first].append((stop, markable.values))
    cells, opened = [], list[tuple[int, str]]()
    for at in range(size):
        cell = ""
        for item in [item for item in reversed(opened) if item[0] == at + 1]:
            # Where two markables cross, the bracket must say which one it closes.
            cell += ")" if item == opened[-1] else f"{item[1]})"
            opened.remove(item)
        for stop, values in sorted(opening[at], key=lambda item: -item[0]):
            cell += "(" + "|".join(f"{key}={value}" for key, value in values.items())
            cell += ")" * (stop == at + 1)
            opened += [(stop, values["MarkableID"])] * (stop > at + 1)
        cells.append(cell or "_")
    return cells
