"""Match markables to the user's concepts by their labels, and write the `DENOTES` edges."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

from kg.knowledge.concepts.keys import keys_of
from kg.languages import language
from kg.store import Row, Transaction
from kg.store.concepts import SOURCES, Meaning, concept_id, label_id
from resolver.analysis.batch import Batch, markable_id
from resolver.analysis.document import Analysis, Markable, Token

# How a phrase fits a label: "the seal", "the door seal", and "the seal" for "mechanical seal".
EXACT, NARROWED, SHORTENED = "exact", "narrowed", "shortened"
MAX_WORDS = 6  # of a label, on either side of the head
_LABELS = (
    "UNWIND $ids AS wanted MATCH (l:ConceptLabel {id: wanted}) "
    "RETURN l.id AS id, l.source AS source, l.meanings AS meanings"
)
_CONCEPTS = "UNWIND $ids AS wanted MATCH (c:Concept {id: wanted}) RETURN c.id AS id, c.name AS name"


class Reading(NamedTuple):
    """Some words of a phrase that may be a label."""

    keys: list[str]
    is_narrowed: bool  # by a noun, a name or a tag that it leaves out
    is_in_capitals: bool


class Sense(NamedTuple):
    concept: str  # its id
    has_a_name: bool
    meaning: Meaning


def write_denotations(tx: Transaction, batch: Batch) -> None:
    sources = [row["s"].properties["id"] for row in tx.run(SOURCES)]
    if not sources:
        return
    readings = [[list(_readings(a, m)) for m in a.markables] for a in batch.analyses]
    keys = {key for document in readings for of_one in document for r in of_one for key in r.keys}
    ids = sorted(label_id(source, key) for source in sources for key in keys)
    labels = _look_up(tx, ids, batch.language)
    edges = []
    for analysis, of_document in zip(batch.analyses, readings, strict=True):
        denoted = [
            {
                row["target"]: row
                for source in sources
                for row in _matches(m, of_one, source, labels)
            }
            for m, of_one in zip(analysis.markables, of_document, strict=True)
        ]
        _follow_names(analysis.markables, denoted)
        _follow_modifiers(analysis.markables, denoted, batch.language)
        edges += [
            row | {"source": markable_id(analysis.document.id, position)}
            for position, rows in enumerate(denoted)
            for row in rows.values()
        ]
    tx.add_edges("DENOTES", edges)


def _look_up(tx: Transaction, ids: list[str], code: str) -> dict[str, list[Sense]]:
    """By the id of each label that exists. The user may have removed a concept in Cypher."""
    listed = [
        (row["id"], concept_id(row["source"], meaning.iri), meaning)
        for row in (tx.run(_LABELS, {"ids": ids}) if ids else ())
        for meaning in starmap(Meaning, json.loads(row["meanings"]))
        if meaning.language in ("", code)
    ]
    concepts = sorted({concept for _, concept, _ in listed})
    rows = tx.run(_CONCEPTS, {"ids": concepts}) if concepts else ()
    names, senses = {row["id"]: row["name"] for row in rows}, defaultdict(list)
    for label, concept, meaning in listed:
        if concept in names:
            senses[label].append(Sense(concept, bool(names[concept]), meaning))
    return dict(senses)


def _matches(
    m: Markable, readings: Sequence[Reading], source: str, labels: dict[str, list[Sense]]
) -> list[Row]:
    """By the first key of the first reading that is a label. It may be that of several concepts."""
    is_a_person = m.titled or (m.entity == "PERSON" and bool(m.name_head))
    for reading in readings:
        fit = NARROWED if reading.is_narrowed else EXACT
        for key in reading.keys:
            rows = [
                {"target": concept, "label": meaning.label}
                | {"fit": SHORTENED if meaning.is_shortened else fit}
                for concept, has_a_name, meaning in labels.get(label_id(source, key), ())
                if reading.is_in_capitals or not meaning.needs_capitals
                # "The door seal" is not the mechanical seal, and Mr. Shaft is no shaft.
                if not (meaning.is_shortened and reading.is_narrowed)
                if has_a_name or not is_a_person
            ]
            if rows:
                return rows
    return []


def _follow_names(markables: Sequence[Markable], denoted: list[dict[str, Row]]) -> None:
    """After "the pump P-101B" or "the pump, P-101B", that name alone is a pump too."""
    by_name: dict[str, dict[str, Row]] = defaultdict(dict)
    for m in markables:
        for other in (markables[at] for at in (m.position, m.stands_for, m.describes) if at >= 0):
            for named, described in ((m, other), (other, m)):
                if named.name and not described.negated:
                    by_name[named.name_id] |= denoted[described.position]
    for m in markables:
        inherited = {id_: row | {"fit": NARROWED} for id_, row in by_name[m.name_id].items()}
        denoted[m.position] = inherited | denoted[m.position]


def _follow_modifiers(
    markables: Sequence[Markable], denoted: list[dict[str, Row]], code: str
) -> None:
    """After "the north turbine", "the north one" and "the north unit" are turbines too."""
    hints, by_modifier = language(code).label_hints, dict[str, dict[str, Row]]()
    for m in markables:
        modifiers = [word for word in m.modifiers if word.partition(":")[2] not in hints.articles]
        if denoted[m.position]:
            by_modifier |= dict.fromkeys(modifiers, denoted[m.position])
        elif m.determiner == "definite" and m.head.lower() in hints.general_nouns:
            rows = next(filter(None, map(by_modifier.get, modifiers)), dict[str, Row]())
            denoted[m.position] = {id_: row | {"fit": NARROWED} for id_, row in rows.items()}


def _readings(analysis: Analysis, m: Markable) -> Iterator[Reading]:
    """Its name first, and then the longest words around its head."""
    if m.coordinated or m.form not in ("common", "name", "other"):
        return
    code = str(analysis.document.language)
    tokens = (analysis.document.tokens or ())[m.first_word : m.last_word + 1]
    words = _words(tokens)
    head = next((at for at, word in enumerate(words) if word[-1].end >= m.head_end), None)
    if head is None:
        return
    texts = ["".join(token.form for token in word) for word in words]
    if m.name:
        yield Reading(
            keys_of(m.name.split(), code, False), is_narrowed=False, is_in_capitals=m.name.isupper()
        )
    firsts = range(max(head - MAX_WORDS, 0), head + 1)
    spans = [(first, stop) for first in firsts for stop in _stops(words, head)]
    for first, stop in sorted(spans, key=lambda span: span[0] - span[1]):
        if words[first][0].pos not in ("DET", "ADP", "PRON", "PUNCT"):
            has_a_noun_more = any(word[-1].pos in ("NOUN", "PROPN") for word in words[:first])
            has_a_name_more = bool(m.name) and m.name not in " ".join(texts[first:stop])
            keys = keys_of(texts[first:stop], code, is_inflected=True)
            yield Reading(keys, has_a_noun_more or has_a_name_more, texts[head].isupper())
    for part in language(code).label_hints.compound_heads(texts[head]):
        yield Reading(keys_of([part], code, True), is_narrowed=True, is_in_capitals=False)


def _words(tokens: Sequence[Token]) -> list[list[Token]]:
    """The tokens of "O-ring" are one word, as they are in a label."""
    words = [[token] for token in tokens[:1]]
    for before, token in pairwise(tokens):
        if before.end == token.start and {before.form, token.form} & {"-", "/"}:
            words[-1].append(token)
        else:
            words.append([token])
    return words


def _stops(words: list[list[Token]], head: int) -> Iterator[int]:
    """A label may go on after its head: wall of the anther, valve 3."""
    yield head + 1
    for at in range(head + 1, min(head + 1 + MAX_WORDS, len(words))):
        if words[at][-1].pos in ("NOUN", "PROPN", "NUM"):
            yield at + 1
