"""Write documents, proposals, links and entities into the graph."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields

from kg.store import Row, Transaction, schema
from kg.store.reading import FACT, LINK
from resolver.analysis.batch import Batch, markable_id
from resolver.analysis.document import Analysis, Document, Markable
from resolver.analysis.entities import entity_rows, has_proper_name
from resolver.results import PROPOSED, Outcome, Proposal

Rows = dict[str, list[Row]]  # by label or edge type, in the order in which they are written
_FEATURES = [field.name for field in fields(Markable)]
_OF_A_LINK = ("preposition", "relation", "confidence", "status")
_SHARED = ("Lemma", "Name")  # among documents


def write_documents(tx: Transaction, batch: Batch, provenance: Sequence[Row]) -> None:
    """`provenance` has, for each document, the properties that say what made its links."""
    pairs = zip(batch.analyses, provenance, strict=True)
    _write(tx, (_document_rows(analysis, batch.number, made_by) for analysis, made_by in pairs))
    _write(tx, (markable_rows(analysis, batch.number) for analysis in batch.analyses))


def write_outcomes(tx: Transaction, batch: Batch, outcomes: Iterable[Outcome]) -> None:
    _write(tx, (outcome_rows(outcome, batch.number) for outcome in outcomes))


def _write(tx: Transaction, parts: Iterable[Rows]) -> None:
    joined: Rows = defaultdict(list)
    for part in parts:
        for name, rows in part.items():
            joined[name] += rows
    for name, rows in joined.items():
        if name in _SHARED:
            tx.ensure_nodes(name, list({row["id"]: row for row in reversed(rows)}.values()))
        elif name in schema.NODES:
            tx.add_nodes(name, rows)
        else:
            tx.add_edges(name, rows)


def write_changes(tx: Transaction, old: Rows, new: Rows) -> None:
    """Write only what differs, so that a decision costs little and spares the user's edits."""
    added: Rows = {}
    for name in sorted(new, key=lambda name: name in schema.NODES):  # edges go before their nodes
        key = "id" if name in schema.NODES else "source"
        before, after = (_grouped(rows.get(name, ()), key) for rows in (old, new))
        changed = [id_ for id_ in after if after[id_] != before.get(id_)]
        stale = [id_ for id_ in before if before[id_] != after.get(id_)]
        if name in schema.EDGES:
            _delete(tx, f"(:{schema.EDGES[name].source} {{id: wanted}})-[x:{name}]->()", "", stale)
        elif name not in _SHARED:
            _delete(
                tx, f"(x:{name} {{id: wanted}})", "DETACH", [x for x in stale if x not in after]
            )
            tx.set_nodes(name, [after[id_][0] for id_ in changed if id_ in before])
            changed = [id_ for id_ in changed if id_ not in before]
        added[name] = [row for id_ in changed for row in after[id_]]
    _write(tx, [{name: added[name] for name in new}])


def _grouped(rows: Iterable[Row], key: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return groups


def _delete(tx: Transaction, pattern: str, how: str, ids: list[str]) -> None:
    if ids:
        tx.run(f"UNWIND $ids AS wanted MATCH {pattern} {how} DELETE x", {"ids": ids})


def _document_rows(analysis: Analysis, batch: int, made_by: Row) -> Rows:
    d = analysis.document
    about = {"id": d.id, "language": d.language, "text": d.text, "source": d.source}
    sentences = [
        {"id": f"{d.id}#s{at}", "position": at, "text": d.text[start:end], "doc": d.id}
        | {"batch": batch, "start_char": start, "end_char": end}
        for at, (start, end) in enumerate(analysis.sentence_spans())
    ]
    metadata = _metadata(d, batch)
    return {
        "Document": [about | {"model": analysis.model, "batch": batch, **made_by}],
        "Sentence": sentences,
        "HAS_SENTENCE": [{"source": d.id, "target": row["id"]} for row in sentences],
        "Metadata": metadata,
        "HAS_METADATA": [{"source": d.id, "target": row["id"]} for row in metadata],
    }


def _metadata(document: Document, batch: int) -> list[Row]:
    """A node for each key, as neither engine can look into JSON."""
    return [
        {
            "id": f"{document.id}#k{at}",
            "doc": document.id,
            "batch": batch,
            "key": key,
            "value": value if isinstance(value, str) else json.dumps(value, ensure_ascii=False),
            "numeric": _number(value),
        }
        for at, (key, value) in enumerate(document.metadata.items())
    ]


def _number(value: object) -> float | None:
    """A table's cells are text, but are compared as numbers too."""
    is_number = type(value) is not bool and re.fullmatch(r"-?\d{1,99}(\.\d+)?(e-\d+)?", str(value))
    return float(str(value)) if is_number else None


def markable_rows(analysis: Analysis, batch: int) -> Rows:
    d = analysis.document
    markables = [
        {"id": markable_id(d.id, m.position), "doc": d.id, "batch": batch}
        | {name: getattr(m, name) for name in _FEATURES}
        for m in analysis.markables
    ]
    return {
        "Markable": markables,
        "HAS_MARKABLE": [
            {"source": f"{d.id}#s{m['sentence']}", "target": m["id"]} for m in markables
        ],
        "Lemma": [
            {"id": lemma, "language": d.language, "text": lemma.partition(":")[2]}
            for lemma in {m.lemma for m in analysis.markables}
        ],
        "HEAD": [{"source": m["id"], "target": m["lemma"]} for m in markables],
    }


def outcome_rows(outcome: Outcome, batch: int) -> Rows:
    d, markables = outcome.analysis.document, outcome.analysis.markables

    def edge(p: Proposal, *names: str) -> Row:
        ends = {"source": markable_id(d.id, p.anaphor), "target": markable_id(d.id, p.antecedent)}
        evidence = json.dumps(p.evidence, ensure_ascii=False)
        return ends | {"rule": p.rule, "evidence": evidence} | {n: getattr(p, n) for n in names}

    ids = [f"{d.id}#{entity.id}" for entity in outcome.entities]
    entities = list(zip(ids, outcome.entities, strict=True))
    nodes, mentions = entity_rows(outcome.analysis, outcome.entities, batch)
    named = [
        (id_, markables[e.naming]) for id_, e in entities if has_proper_name(markables[e.naming])
    ]
    return {
        "PROPOSED": [edge(p, "score") for p in outcome.proposals],
        "BRIDGES_TO": [edge(p, *_OF_A_LINK) for p in outcome.chosen],
        "Entity": nodes,
        "MENTIONS": mentions,
        "RELATES_TO": _relations(outcome, ids),
        # Last, so that writers hold a popular name only briefly.
        "Name": [{"id": m.name_id, "language": d.language, "text": m.name} for _, m in named],
        "NAMED": [{"source": id_, "target": m.name_id} for id_, m in named],
    }


def _relations(outcome: Outcome, ids: Sequence[str]) -> list[Row]:
    """For two entities: their surest link, and their fact."""
    doc, found = outcome.analysis.document.id, dict[tuple[object, ...], Row]()

    def add(subject: int, object_: int, **values: object) -> None:
        if not {subject, object_} <= outcome.entity_of.keys():  # stored without entities
            return
        source, target = (ids[outcome.entity_of[end]] for end in (subject, object_))
        ends = {"subject": markable_id(doc, subject), "object": markable_id(doc, object_)}
        if source != target:
            row = {"source": source, "target": target} | ends | values
            found.setdefault((source, target, values["origin"]), row)

    for p in sorted(outcome.chosen, key=lambda link: -link.confidence):
        values = {name: getattr(p, name) for name in _OF_A_LINK}
        add(p.anaphor, p.antecedent, origin=LINK, implicit=True, **values)
    for f in outcome.facts:
        values = {name: getattr(f, name) for name in ("preposition", "confidence", "implicit")}
        add(f.subject, f.object, origin=FACT, status=PROPOSED, **values)
    return list(found.values())
