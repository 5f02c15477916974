"""Write WebAnno TSV 3 in GUMBridge's layout, or add the links to an input's own layers."""

import re
from collections import defaultdict
from itertools import pairwise

from resolver.analysis.document import Extent
from resolver.formats.overlay import Overlay, overlay
from resolver.formats.record import Record, Source
from resolver.formats.tsv import Layer, Sheet, escape, items, read_sheet, unescape
from resolver.formats.webanno import is_bridging, utf16_length
from resolver.results import Outcome

SPAN_LAYER = "#T_SP=webanno.custom.Referent|entity|infstat|salience|identity"
RELATION_LAYER = "#T_RL=webanno.custom.Coref|type|BT_{}"
_IN_TEXT = re.compile(r"[\\\t\r]")


def write(record: Record, outcome: Outcome) -> str:
    view = overlay(record, outcome)
    is_own = record.format == "webanno"
    editor = _Editor(record.original if is_own else _bare(view), view)
    if not is_own:
        editor.add_annotation()
    for chain in view.chains:
        editor.span(chain[0])
        for earlier, later in pairwise(chain):
            editor.relate(later, earlier, "coref", editor.coreference)
    for anaphor, antecedent, relation in view.bridges:
        editor.relate(anaphor, antecedent, f"bridge:{relation}")
    return editor.text()


def _bare(view: Overlay) -> str:
    """The text and its tokens, with no layers."""
    text, tokens = view.document.text, view.document.tokens or ()
    lines = [
        "#FORMAT=WebAnno TSV 3.3",
        *[f"#Review={view.gold.review}"] * bool(view.gold.review),
        "",
        "",
    ]
    done = units = 0  # how far offsets have been counted, in code points and in UTF-16 units
    for number, (first, stop) in enumerate(pairwise((*view.document.sentences, len(tokens))), 1):
        sentence = text[tokens[first].start : tokens[stop - 1].end]
        lines += [f"#Text={escape(line, _IN_TEXT)}" for line in sentence.split("\n")]
        for at, token in enumerate(tokens[first:stop], 1):
            units += utf16_length(text[done : token.start])
            done, word = token.start, text[token.start : token.end]
            lines.append(f"{number}-{at}\t{units}-{units + utf16_length(word)}\t{escape(word)}\t")
        lines.append("")
    return "\n".join(lines)


def _sheet(text: str) -> Sheet:
    return read_sheet(Source.of(text, "output"))


def _with_layer(sheet: Sheet, declaration: str) -> Sheet:
    """A sheet with one more, empty layer. Span layers come before the other kinds."""
    lines = [line for _, line in sheet.source.lines()]
    is_span = declaration.startswith("#T_SP")
    earlier = [layer for layer in sheet.layers if layer.kind == "SP" or not is_span]
    column = 3 + sum(layer.width for layer in earlier)
    for row in sheet.rows:
        row.cells[column:column] = ["_"] * declaration.count("|")
        lines[row.line - 1] = "\t".join(row.cells) + "\t"
    before = ("#FORMAT", "#T_SP" if is_span else "#T_")
    at = max((n for n, line in enumerate(lines, 1) if line.startswith(before)), default=0)
    lines.insert(at, declaration)
    return _sheet("\n".join(lines))


class _Editor:
    def __init__(self, text: str, view: Overlay) -> None:
        sheet = _sheet(text)
        if sheet.markable_layer() is None:
            sheet = _with_layer(sheet, SPAN_LAYER)
        spans = sheet.markable_layer()
        assert spans is not None
        if not any(layer.width > 1 for layer in sheet.relations_on(spans)):
            sheet = _with_layer(sheet, RELATION_LAYER.format(spans.type))
        self.sheet, self.view, self.spans = sheet, view, spans
        layers = [layer for layer in sheet.relations_on(spans) if layer.width > 1]
        self.relations = next((x for x in layers if "bridg" in x.name), layers[0])
        self.coreference = next((x for x in layers if "coref" in x.name), self.relations)
        self.rows = [row for row in sheet.rows if not row.is_part]
        self.numbers = {span.extent: span.number for span in sheet.spans(spans)}
        # These numbers are unique across all the layers of a document.
        cells = "\t".join(cell for row in sheet.rows for cell in row.cells[3:])
        self.highest = max(map(int, re.findall(r"\[(\d{1,9})\]", cells)), default=0)
        for layer in layers:
            self._drop_bridging(layer)

    def _drop_bridging(self, layer: Layer) -> None:
        for row in self.sheet.rows:
            labels = items(row.cells[layer.column])
            dropped = {at for at, x in enumerate(labels) if is_bridging(unescape(x), layer)}
            for column in range(layer.column, layer.column + layer.width) if dropped else ():
                kept = [x for at, x in enumerate(items(row.cells[column])) if at not in dropped]
                row.cells[column] = "|".join(kept) or "_"

    def _append(self, token: int, layer: Layer, values: list[str]) -> None:
        cells = self.rows[token].cells
        for column, value in enumerate(values, layer.column):
            cells[column] = "|".join([*items(cells[column]), value])

    def span(self, extent: Extent) -> int:
        """The number of the span, which is made if it is new."""
        if extent not in self.numbers:
            self.numbers[extent] = self.highest = self.highest + 1
            known = {
                **self.view.gold.features.get(extent, {}),
                "entity": self.view.types.get(extent),
            }
            values = [escape(known.get(name) or "") or "*" for name in self.spans.features or [""]]
            for token in range(*extent):
                self._append(token, self.spans, [f"{value}[{self.highest}]" for value in values])
        return self.numbers[extent]

    def relate(
        self, anaphor: Extent, antecedent: Extent, label: str, layer: Layer | None = None
    ) -> None:
        layer = layer or self.relations
        numbers = self.span(anaphor), self.span(antecedent)
        pointer = self.rows[anaphor[0]].cells[0] + (
            "[{}_{}]".format(*numbers) if any(numbers) else ""
        )
        unset = ["*"] * (layer.width - 2)
        self._append(antecedent[0], layer, [label, *unset, pointer])

    def add_annotation(self) -> None:
        """The mentions, coreference and split antecedents of an input in another format."""
        gold, chains = self.view.gold, defaultdict(list)
        for extent, first in sorted(gold.entities().items(), key=lambda x: (x[0][0], -x[0][1])):
            self.span(extent)
            chains[first].append(extent)
        for mentions in chains.values():
            for earlier, later in pairwise(mentions):
                self.relate(later, earlier, "coref")
        for whole, part in gold.split:
            self.relate(whole, part, "bridge")

    def text(self) -> str:
        lines = [line for _, line in self.sheet.source.lines()]
        for row in self.sheet.rows:
            lines[row.line - 1] = "\t".join(row.cells) + "\t"
        return "\n".join(lines).rstrip("\n") + "\n"
