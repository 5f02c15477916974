"""Read CoNLL-U, with CorefUD's entities and bridging."""

import gc
import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from kg.support.errors import InputError
from resolver.analysis.document import LONG_SENTENCE, MAX_SENTENCE_WORDS, Document, Extent, Token
from resolver.formats.record import Gold, Record, Source
from resolver.formats.trees import cycle, with_scheme

Line = tuple[int, str]
_NEWDOC = re.compile(r"#\s*newdoc(?:\s+id\s*=\s*(.*\S))?\s*")
_FIELDS = re.compile(r"#\s*global\.Entity\s*=")
_ID = re.compile(r"(\d{1,6})(?:([-.])(\d{1,6}))?")
_BRACKET = re.compile(r"\([^()]+\)?|[^()]+\)")


def read(source: Source) -> Iterator[Record | InputError]:
    fields = ""
    for count, (id_, lines) in enumerate(documents(source), 1):
        own = next((line for _, line in lines if _FIELDS.match(line)), "")
        fields = own or fields  # a file may declare them once, for all its documents
        try:
            id_ = id_ or (source.stem if count == 1 else f"{source.stem}_{count}")
            _check(lines, fields, source)
            text = "\n".join(line for _, line in lines).strip("\n") + "\n\n"
            text = text if own or not fields else f"{fields}\n{text}"
            yield _record(id_, text, lines[0][0], source)
        except InputError as error:
            yield error


def documents(source: Source) -> Iterator[tuple[str | None, list[Line]]]:
    id_, has_words = None, False
    lines: list[Line] = []
    for number, line in source.lines():
        if newdoc := _NEWDOC.fullmatch(line):
            # Comments between the last sentence and this line open the new document.
            cut = max((at for at, (_, x) in enumerate(lines, 1) if x[:1] != "#"), default=0)
            if has_words:
                yield id_, lines[:cut]
            id_, has_words, lines = newdoc[1], False, lines[cut:]
        # Editors and spreadsheets leave blanks at the ends of lines.
        lines.append((number, line.rstrip(" \t")))
        has_words = has_words or bool(line.strip() and line[0] != "#")
    if has_words:
        yield id_, lines


def _check(lines: list[Line], fields: str, source: Source) -> None:
    """Find faults here, as udapi names no lines and passes some over."""
    words: list[tuple[int, str]] = []
    opened: Counter[str] = Counter()
    names = fields.partition("=")[2].strip().split("-")
    key = next((names.index(name) for name in ("eid", "GRP") if name in names), 0)
    for number, line in [*lines, (lines[-1][0], "")]:
        cells = line.split("\t")
        if not line:
            _check_tree(words, source)
            if unclosed := next(iter(+opened), None):
                raise source.fault(number - 1, f"the sentence ends inside the mention {unclosed}")
            words = []
        elif line[0] != "#":
            id_ = _ID.fullmatch(cells[0])
            if len(cells) != 10 or not all(cell.strip() for cell in cells):
                found = sum(bool(cell.strip()) for cell in cells)
                raise source.fault(number, f"expected 10 columns between tabs, found {found}")
            if not id_ or int(id_[1]) != len(words) + (id_[2] != "."):
                raise source.fault(number, f"expected word {len(words) + 1}, found {cells[0]!r}")
            if len(words) > MAX_SENTENCE_WORDS:
                raise source.fault(number, LONG_SENTENCE)
            if not id_[2]:
                words.append((number, cells[6]))
            entity = re.search(r"(?:^|\|)Entity=([^|]*)", cells[9])
            if entity and not fields:
                raise source.fault(number, "Entity needs a `# global.Entity` line before it")
            for bracket in _BRACKET.findall(entity[1]) if entity else ():
                parts = bracket.strip("()").split("-")
                name = parts[min(key, len(parts) - 1)]
                opened[name] += bracket.startswith("(") - bracket.endswith(")")
                if opened[name] < 0:
                    raise source.fault(number, f"the mention {name} is closed but not opened")


def _check_tree(words: list[tuple[int, str]], source: Source) -> None:
    heads = []
    for at, (number, head) in enumerate(words):
        if head != "_" and not (re.fullmatch(r"\d{1,6}", head) and int(head) <= len(words)):
            raise source.fault(number, f"the head {head!r} is no word of this sentence")
        if head != "_" and int(head) == at + 1:
            raise source.fault(number, "this word depends on itself")
        heads.append(at if head == "_" or not int(head) else int(head) - 1)
    if (looping := cycle(heads)) is not None:
        raise source.fault(words[looping][0], "this word depends on itself")


def parsed(text: str) -> Any:
    """A udapi document, with its entities loaded."""
    from udapi.core.document import Document as Udapi

    tree_bank = Udapi()
    # udapi logs to the root logger, which would give that a handler and print ours twice.
    logging.root.addHandler(quiet := logging.NullHandler())
    # With the collector on, udapi runs it over the whole process after each document.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        tree_bank.from_conllu_string(text)
        tree_bank.eid_to_entity  # noqa: B018
    finally:
        logging.root.removeHandler(quiet)
        if was_collecting:
            gc.enable()
    return tree_bank


def _record(id_: str, text: str, line: int, source: Source) -> Record:
    try:
        tree_bank = parsed(text)
        document = with_scheme(_document(id_, tree_bank, source))
        gold = _gold(document, tree_bank)
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration) as error:
        raise source.fault(line, f"bad annotation in the document from here: {error}") from error
    genre = re.search(r"(?m)^# meta::genre = (.+)", text)
    gold.genre = genre[1] if genre else ""
    review = re.search(r"(?m)^# meta::review = (\w+)", text)
    gold.review = review[1] if review else ""
    return Record(gold.document, gold, "conllu", text)


def _given(value: str | None) -> str:
    return "" if value in (None, "_") else str(value)


def _document(id_: str, tree_bank: Any, source: Source) -> Document:
    tokens: list[Token] = []
    starts, parts, offset = [], [], 0
    for tree in tree_bank.trees:
        if tokens:
            parts.append("\n\n" if tree.newpar else " ")
            offset += len(parts[-1])
        starts.append(len(tokens))
        surface = tree.token_descendants
        for unit in surface:
            words = unit.words
            # The words of "don't" share out its letters; those of "zum" each cover the whole.
            divides = "".join(word.form for word in words) == unit.form
            start = offset
            for word in words:
                end = start + len(word.form if divides else unit.form)
                head = word if word.parent is None or word.parent.is_root() else word.parent
                given = map(_given, (word.lemma, word.upos, word.xpos, str(word.feats)))
                lemma, pos, tag, morph = given
                index = starts[-1] + head.ord - 1
                dep = _given(word.deprel)
                tokens.append(Token(start, end, word.form, lemma, pos, tag, morph, index, dep))
                start = end if divides else start
            glued = unit.misc["SpaceAfter"] == "No" or unit is surface[-1]
            parts.append(unit.form if glued else f"{unit.form} ")
            offset += len(parts[-1])
    document = Document(id_, "".join(parts), source=source.origin)
    return replace(document, tokens=tuple(tokens), sentences=tuple(starts))


def extents(tree_bank: Any) -> dict[Any, Extent]:
    """Each mention's words, from first to last. One that has only empty nodes is left out."""
    places = {node: at for at, node in enumerate(tree_bank.nodes)}
    found = {}
    for mention in tree_bank.coref_mentions:
        if words := [places[word] for word in mention.words if word in places]:
            found[mention] = min(words), max(words) + 1
    return found


def _gold(document: Document, tree_bank: Any) -> Gold:
    places = extents(tree_bank)
    types = {e: m.entity.etype for m, e in places.items() if m.entity.etype}
    document = replace(document, markables=tuple(sorted({*places.values()})) or None, types=types)
    gold = Gold(document, set(places.values()))

    def mentions(entity: Any) -> list[Extent]:
        return [places[mention] for mention in entity.mentions if mention in places]

    def latest(entity: Any, before: Extent) -> list[Extent]:
        return [m for m in mentions(entity) if m[0] <= before[0]][-1:] or mentions(entity)[:1]

    for entity in tree_bank.coref_entities:
        gold.chain(mentions(entity))
        for whole in mentions(entity)[:1]:
            gold.split += [(whole, m) for part in entity.split_ante for m in latest(part, whole)]
    for mention, extent in places.items():
        gold.features[extent] = {unquote(k): unquote(v) for k, v in mention.other.items()}
        for link in mention.bridging:
            gold.antecedents.setdefault(extent, []).extend(latest(link.target, extent))
            gold.subtypes[extent] = link.relation
    return gold
