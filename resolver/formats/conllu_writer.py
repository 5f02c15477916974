"""Write CorefUD: CoNLL-U with the links as `Bridge`."""

import logging
import re
from collections.abc import Sequence
from functools import cached_property
from itertools import count, groupby, pairwise
from typing import Any
from unicodedata import normalize

from kg.support.errors import InputError
from resolver.analysis.document import Extent, Token
from resolver.analysis.entities import corefud_type
from resolver.formats.conllu import extents, parsed
from resolver.formats.overlay import Overlay, overlay
from resolver.formats.record import Record, without_controls
from resolver.results import Outcome

log = logging.getLogger("bridgegraph")
FIELDS = "eid-etype-head-other"
_WITHIN_ONE = "%s: left out the link from %r, as the input has both its ends as one entity."
_SCHEMES = {"clear": "ClearNLP, as in spaCy's English", "tiger": "TIGER, as in spaCy's German"}


class ConlluWriter:
    """Writes the documents of one file, in which entity ids must be unique."""

    def __init__(self) -> None:
        self.fields = ""  # udapi reads a whole file by one declaration, so the first sets it
        self.used: set[str] = set()
        self.numbers = count(1)

    def __call__(self, record: Record, outcome: Outcome) -> str:
        view = overlay(record, outcome)
        if not view.document.tokens:
            return ""  # the format has no empty documents
        is_own = record.format == "conllu"
        bank = parsed(record.original if is_own else _bare(view))
        if not isinstance(bank[0].trees[0].newdoc, str):
            bank[0].trees[0].newdoc = _line(view.document.id)
        self._declare(bank, record, view)
        self._rename_taken(bank)
        for node in bank.nodes_and_empty:
            del node.misc["Bridge"]
        for mention in bank.coref_mentions:
            mention.bridging.clear()

        mentions = _Mentions(bank, view, self)
        if not is_own:
            mentions.add_annotation()
        for chain in view.chains:
            mentions.join(chain)
        for anaphor, antecedent, relation in view.bridges:
            source, target = mentions.at(anaphor), mentions.at(antecedent)
            if source.entity is target.entity:
                words = " ".join(word.form for word in source.words)
                log.warning(_WITHIN_ONE, view.document.id, words)
            else:
                source.bridging.append((target.entity, relation.replace("_", "")))
        return str(bank.to_conllu_string())

    def _declare(self, bank: Any, record: Record, view: Overlay) -> None:
        own = bank.meta["global.Entity"] if bank.coref_entities else FIELDS
        self.fields = self.fields or own
        has_features = bank.coref_entities or any(view.gold.features.values())
        if own != self.fields and has_features and "other" not in self.fields.split("-"):
            raise InputError(
                f"{record.document.source}: its entities have other fields than those of the "
                "documents before it. Give -o a folder, to write a file for each."
            )
        bank.meta["global.Entity"] = self.fields

    def _rename_taken(self, bank: Any) -> None:
        if "GRP" in self.fields:  # such ids count within their document
            return
        entities = bank.coref_entities
        taken = [entity for entity in entities if entity.eid in self.used]
        self.used.update(entity.eid for entity in entities)
        for entity in taken:
            entity.eid = self.fresh_id(bank)

    def fresh_id(self, bank: Any) -> str:
        if "GRP" in self.fields:
            prefixes = bank.meta.get("_tree2docid") or dict.fromkeys(bank.trees, "d0.")
            bank.meta["_tree2docid"] = prefixes
            names = (f"{prefixes[bank[0].trees[0]]}{n}" for n in count(len(bank.eid_to_entity) + 1))
            return next(name for name in names if name not in bank.eid_to_entity)
        name = next(f"e{n}" for n in self.numbers if f"e{n}" not in self.used)
        self.used.add(name)
        return name


class _Mentions:
    def __init__(self, bank: Any, view: Overlay, writer: ConlluWriter) -> None:
        self.bank, self.view, self.writer = bank, view, writer
        self.nodes = list(bank.nodes)
        self.known = {extent: mention for mention, extent in extents(bank).items()}

    def at(self, extent: Extent) -> Any:
        if extent not in self.known:
            self.known[extent] = self.new(extent)
        return self.known[extent]

    def new(self, extent: Extent, entity: Any = None) -> Any:
        if entity is None:
            kind = corefud_type(self.view.types.get(extent, ""))
            entity = self.bank.create_coref_entity(self.writer.fresh_id(self.bank), kind or None)
        head = self.nodes[self.view.heads.get(extent, extent[0])]
        # A mention cannot cross a sentence's end here.
        words = [node for node in self.nodes[slice(*extent)] if node.root is head.root]
        return entity.create_mention(head=head, words=words)

    def join(self, chain: list[Extent]) -> None:
        """Make one entity of these mentions, which the input may have as entities of their own."""
        entity, ends = self.at(chain[0]).entity, [chain[0][1]]
        for first, stop in chain[1:]:
            # The brackets of one entity's mentions cannot cross.
            if any(first < end < stop for end in ends):
                continue
            ends = [end for end in ends if end > first] + [stop]
            mention = self.known.get((first, stop))
            if mention is None:
                self.known[first, stop] = self.new((first, stop), entity)
            elif not any(
                mention.entity in e.split_ante or e is mention.entity for e in self.splits
            ):
                alone = mention.entity
                alone.mentions.remove(mention)
                mention._entity = entity  # udapi's setter refuses a mention that has an entity
                entity.mentions.append(mention)
                entity.mentions.sort()
                if not alone.mentions:
                    del self.bank.eid_to_entity[alone.eid]

    @cached_property
    def splits(self) -> list[Any]:
        return [entity for entity in self.bank.coref_entities if entity.split_ante]

    def add_annotation(self) -> None:
        """The mentions, coreference and split antecedents of an input in another format."""
        gold = self.view.gold
        for extent, first in sorted(gold.entities().items()):
            entity = None if extent == first else self.known[first].entity
            self.known[extent] = self.new(extent, entity)
            for name, value in gold.features.get(extent, {}).items():
                self.known[extent].other[_feature(name)] = _feature(value)
        for whole, part in gold.split:
            entity, member = self.at(whole).entity, self.at(part).entity
            if member is not entity and member not in entity.split_ante:
                entity.split_ante.append(member)
        for entity in self.bank.coref_entities:
            if len(entity.split_ante) == 1:  # a split needs two parts
                entity.split_ante = []


def _feature(text: str) -> str:
    return re.sub(r"[-|:=,()%\s]", lambda match: f"%{ord(match[0]):02X}", text)


def _line(text: str) -> str:
    return " ".join(without_controls(text).split())


def _sentences(view: Overlay) -> list[int]:
    """A mention cannot cross a sentence's end here, so such sentences become one."""
    mentions = [*view.gold.mentions, *(end for bridge in view.bridges for end in bridge[:2])]
    inside = {at for first, stop in mentions for at in range(first + 1, stop)}
    return [at for at in view.document.sentences if at not in inside]


def _bare(view: Overlay) -> str:
    """The words and trees as plain CoNLL-U."""
    document = view.document
    tokens, lines = document.tokens or (), []
    name = re.sub(r"[\s/]", "_", without_controls(document.id))
    if view.gold.review:
        lines.append(f"# meta::review = {view.gold.review}")
    if document.scheme in _SCHEMES:
        labels = _SCHEMES[document.scheme]
        lines.append(f"# meta::trees = not Universal Dependencies (UD); the labels are {labels}")
    for number, (first, stop) in enumerate(pairwise((*_sentences(view), len(tokens))), 1):
        gap = document.text[tokens[first - 1].end : tokens[first].start] if first else ""
        text, rows = _sentence(view, range(first, stop))
        lines += ["# newpar"] * (gap.count("\n") > 1)
        lines += [f"# sent_id = {name}-{number}", f"# text = {text}", *rows, ""]
    return "\n".join(lines) + "\n"


def _sentence(view: Overlay, own: range) -> tuple[str, list[str]]:
    tokens: Sequence[Token] = view.document.tokens or ()
    roots = [at for at in own if tokens[at].head == at or (tokens[at].head or 0) not in own]
    rows, text = [], ""
    for (start, end), group in groupby(own, key=lambda at: tokens[at][:2]):
        # The parser was given plainer quotes and spaces than the text has.
        words, written = list(group), _line(normalize("NFC", view.document.text[start:end])) or "_"
        glued = words[-1] + 1 < len(tokens) and tokens[words[-1] + 1].start == end
        text += written if glued else f"{written} "
        spacing = ["SpaceAfter=No"] * glued
        if len(words) > 1:
            numbers = f"{words[0] - own.start + 1}-{words[-1] - own.start + 1}"
            rows.append([numbers, written, *[""] * 7, "".join(spacing)])
        for at in words:
            token, extras = tokens[at], view.gold.word_features.get(at, {})
            misc = [f"{k}={_feature(v)}" for k, v in extras.items()] + spacing * (len(words) == 1)
            head, dep = token.head, token.dep
            if head is not None and at in roots:
                head, dep = (own.start - 1, "root") if at == roots[0] else (roots[0], "dep")
            form = written if len(words) == 1 else _line(token.form)
            cells = _line(token.lemma), token.pos, token.tag, token.morph
            tree = "" if head is None else str(head - own.start + 1), dep, ""
            rows.append([str(at - own.start + 1), form, *cells, *tree, "|".join(misc)])
    return text.strip(), ["\t".join(cell or "_" for cell in row) for row in rows]
