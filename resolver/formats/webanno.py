"""Read WebAnno TSV 3, as INCEpTION exports it and as GUMBridge has it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from resolver.analysis.document import Document, Extent, NamedEntity, Token
from resolver.formats.record import Gold, Record, Source
from resolver.formats.trees import cycle, with_scheme
from resolver.formats.tsv import Layer, Sheet, items, read_sheet, unescape

MAX_GAP = 1_000  # blank characters between two sentences


def read(source: Source) -> Iterator[Record]:
    sheet = read_sheet(source)
    gold = Gold(_with_syntax(_document(sheet), sheet))
    genre = re.match(r"(?:GUM|GENTLE)_([a-z]+)_", source.stem)
    gold.genre = genre[1] if genre else ""
    if layer := sheet.markable_layer():
        _add_spans(gold, sheet, layer)
    for chain_layer in (layer for layer in sheet.layers if layer.kind == "CH"):
        _add_chains(gold, sheet, chain_layer)
    whole = source.whole()
    review = re.search(r"(?m)^#Review=(\w+)", whole)
    gold.review = review[1] if review else ""
    yield Record(gold.document, gold, "webanno", whole)


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def is_bridging(label: str, layer: Layer) -> bool:
    """In GUMBridge, a bare `bridge` is a split antecedent."""
    if "bridg" in layer.name and "coref" not in layer.name:
        return not label.lower().startswith("coref")
    return label.lower().startswith("bridg") and label != "bridge"


def _document(sheet: Sheet) -> Document:
    rows = [row for row in sheet.rows if not row.is_part]
    tokens: list[Token] = []
    parts: list[str] = []
    offset = units = 0  # the length so far, in code points and in UTF-16 units
    stops = [first for first, _ in sheet.sentences[1:]] + [len(rows)]
    for (first, line), stop in zip(sheet.sentences, stops, strict=False):
        forms = [row.cells[2] for row in rows[first:stop]]
        text, places = _located(line, forms)
        gap = int(rows[first].cells[1].partition("-")[0]) - units
        gap = gap if 0 <= gap <= MAX_GAP else bool(parts)
        parts += [" " if gap == 1 else "\n" * gap, text]
        offset += gap
        tokens += [Token(offset + a, offset + b, text[a:b]) for a, b in places]
        offset, units = offset + len(text), units + gap + utf16_length(text)
    document = Document(sheet.source.stem, "".join(parts), source=sheet.source.origin)
    return replace(document, tokens=tuple(tokens), sentences=tuple(s for s, _ in sheet.sentences))


def _located(line: str, forms: list[str]) -> tuple[str, list[tuple[int, int]]]:
    """A sentence's text and its words' places. Tools differ in what they escape, and where."""
    plain = [unescape(form) for form in forms]
    attempts = ((unescape(line), plain), (line, plain), (line, forms), (" ".join(plain), plain))
    for text, words in attempts if plain != forms else (attempts[2], attempts[0], attempts[3]):
        places, offset = [], 0
        for word in words:
            start = text.find(word, offset)
            if start < 0 or text[offset:start].strip():
                break
            offset = start + len(word)
            places.append((start, offset))
        else:
            break
    return text, places


def _with_syntax(document: Document, sheet: Sheet) -> Document:
    tokens = list(document.tokens or ())
    for name, feature, field in (
        ("pos", "PosValue", "tag"),
        ("pos", "coarseValue", "pos"),
        ("lemma", "value", "lemma"),
    ):
        for span in sheet.spans(layer) if (layer := sheet.named(name)) else ():
            values: dict = {field: span.values.get(feature, "")}
            tokens[span.extent[0]] = tokens[span.extent[0]]._replace(**values)
    if (layer := sheet.named("dependency")) and layer.kind == "RL":
        for head, (at, _), label in sheet.relations(layer, []):
            tokens[at] = tokens[at]._replace(head=head[0], dep=label)
        heads = [at if token.head is None else token.head for at, token in enumerate(tokens)]
        if (looping := cycle(heads)) is not None:
            line = next(row.line for row in sheet.rows if row.token == looping)
            raise sheet.source.fault(line, "this word depends on itself")
    names = sheet.spans(layer) if (layer := sheet.named("namedentity")) else []
    entities = tuple(
        NamedEntity(*s.extent, s.values["value"]) for s in names if "value" in s.values
    )
    return with_scheme(replace(document, tokens=tuple(tokens), entities=entities or None))


def _add_spans(gold: Gold, sheet: Sheet, layer: Layer) -> None:
    spans = sheet.spans(layer)
    gold.mentions.update(span.extent for span in spans)
    gold.features = {s.extent: {k: v for k, v in s.values.items() if k != "entity"} for s in spans}
    gold.document = replace(
        gold.document,
        markables=tuple(sorted(gold.mentions)) or None,
        types={span.extent: span.values["entity"] for span in spans if "entity" in span.values},
    )
    for relations in sheet.relations_on(layer):
        for anaphor, antecedent, label in sheet.relations(relations, spans):
            gold.mentions.update((anaphor, antecedent))
            if is_bridging(label, relations):
                gold.antecedents.setdefault(anaphor, []).append(antecedent)
                gold.subtypes[anaphor] = label.split(";")[0].removeprefix("bridge:")
            elif label == "bridge":
                gold.split.append((anaphor, antecedent))
            else:
                gold.coreferent.append((antecedent, anaphor))


def _add_chains(gold: Gold, sheet: Sheet, layer: Layer) -> None:
    """Chains mark only what corefers, so they give no markables."""
    links: dict[tuple[int, int], Extent] = {}
    for row in sheet.rows:
        for item in items(row.cells[layer.column + layer.width - 1]):
            if place := re.search(r"->(\d{1,9})-(\d{1,9})$", item):
                key = int(place[1]), int(place[2])
                links[key] = links.get(key, (row.token,))[0], row.token + 1
    chains = defaultdict(list)
    for (chain, _), extent in sorted(links.items()):
        chains[chain].append(extent)
    for mentions in chains.values():
        gold.mentions.update(mentions)
        gold.chain(mentions)
