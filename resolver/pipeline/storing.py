"""Write documents, proposals, links and entities into the graph."""

import json
from collections.abc import Sequence
from dataclasses import fields

from kg.store import Row, Transaction
from kg.store.reading import FACT, LINK
from resolver.analysis.batch import Batch, markable_id
from resolver.analysis.document import Document, Markable
from resolver.analysis.entities import has_proper_name
from resolver.results import PROPOSED, Outcome, Proposal, entity_id

_FEATURES = [field.name for field in fields(Markable)]


def write_documents(tx: Transaction, batch: Batch, provenance: Sequence[Row]) -> None:
    """`provenance` has, for each document, the properties that say what made its links."""
    documents, sentences, markables = list[Row](), list[Row](), list[Row]()
    metadata: list[Row] = []
    for analysis, made_by in zip(batch.analyses, provenance, strict=True):
        d = analysis.document
        documents.append(
            {"id": d.id, "language": d.language, "text": d.text, "source": d.source}
            | {"model": analysis.model, "batch": batch.number, **made_by}
        )
        metadata += _metadata(d, batch.number)
        own = {"doc": d.id, "batch": batch.number}
        sentences += [
            {"id": f"{d.id}#s{at}", "position": at, "text": d.text[start:end], **own}
            | {"start_char": start, "end_char": end}
            for at, (start, end) in enumerate(analysis.sentence_spans())
        ]
        markables += [
            {"id": markable_id(d.id, m.position), **own} | {f: getattr(m, f) for f in _FEATURES}
            for m in analysis.markables
        ]
    lemmas = [
        {"id": lemma, "language": batch.language, "text": lemma.partition(":")[2]}
        for lemma in {m["lemma"] for m in markables}
    ]
    tx.add_nodes("Document", documents)
    tx.add_nodes("Sentence", sentences)
    tx.add_nodes("Markable", markables)
    tx.add_edges("HAS_SENTENCE", [{"source": s["doc"], "target": s["id"]} for s in sentences])
    tx.add_edges(
        "HAS_MARKABLE",
        [{"source": f"{m['doc']}#s{m['sentence']}", "target": m["id"]} for m in markables],
    )
    tx.add_nodes("Metadata", metadata)
    tx.add_edges("HAS_METADATA", [{"source": m["doc"], "target": m["id"]} for m in metadata])
    tx.ensure_nodes("Lemma", lemmas)
    tx.add_edges("HEAD", [{"source": m["id"], "target": m["lemma"]} for m in markables])


def _metadata(document: Document, batch: int) -> list[Row]:
    """A node for each key, as neither engine can look into JSON."""
    return [
        {
            "id": f"{document.id}#k{at}",
            "doc": document.id,
            "batch": batch,
            "key": key,
            "value": value if isinstance(value, str) else json.dumps(value, ensure_ascii=False),
            "numeric": float(value) if type(value) in (int, float) and abs(value) < 1e300 else None,
        }
        for at, (key, value) in enumerate(document.metadata.items())
    ]


def write_outcomes(tx: Transaction, batch: Batch, outcomes: Sequence[Outcome]) -> None:
    def edge(outcome: Outcome, p: Proposal) -> Row:
        document = outcome.analysis.document.id
        return {
            "source": markable_id(document, p.anaphor),
            "target": markable_id(document, p.antecedent),
            "rule": p.rule,
            "score": p.score,
            "relation": p.relation,
            "confidence": p.confidence,
            "preposition": p.preposition,
            "status": p.status,
            "evidence": json.dumps(p.evidence, ensure_ascii=False),
        }

    tx.add_edges("PROPOSED", [edge(o, p) for o in outcomes for p in o.proposals])
    tx.add_edges("BRIDGES_TO", [edge(o, p) for o in outcomes for p in o.chosen])
    _write_entities(tx, batch, outcomes)


def _write_entities(tx: Transaction, batch: Batch, outcomes: Sequence[Outcome]) -> None:
    entities, mentions, named, relations = list[Row](), list[Row](), list[Row](), list[Row]()
    names: dict[str, Row] = {}
    for outcome in outcomes:
        doc, markables = outcome.analysis.document.id, outcome.analysis.markables
        ids = [f"{doc}#{entity_id(at)}" for at in range(len(outcome.entities))]
        for id_, entity in zip(ids, outcome.entities, strict=True):
            entities.append(
                {"id": id_, "doc": doc, "batch": batch.number, "name": entity.name}
                | {"type": entity.type, "mentions": len(entity.mentions), "naming": entity.naming}
            )
            mentions += [
                {"source": markable_id(doc, position), "target": id_, "confidence": confidence}
                for position, confidence in zip(entity.mentions, entity.confidences, strict=True)
            ]
            if has_proper_name(m := markables[entity.naming]):
                name = {"id": m.name_id, "language": batch.language, "text": m.name}
                names.setdefault(m.name_id, name)
                named.append({"source": id_, "target": m.name_id})
        relations += _relations(outcome, ids)
    tx.add_nodes("Entity", entities)
    tx.add_edges("MENTIONS", mentions)
    tx.add_edges("RELATES_TO", relations)
    # Last, and in the order of their ids, so that writers hold a popular name only briefly.
    tx.ensure_nodes("Name", list(names.values()))
    tx.add_edges("NAMED", named)


def _relations(outcome: Outcome, ids: Sequence[str]) -> list[Row]:
    """For two entities: their surest link, and their fact."""
    doc, found = outcome.analysis.document.id, dict[tuple[object, ...], Row]()

    def add(subject: int, object_: int, **values: object) -> None:
        source, target = (ids[outcome.entity_of[end]] for end in (subject, object_))
        ends = {"subject": markable_id(doc, subject), "object": markable_id(doc, object_)}
        if source != target:
            row = {"source": source, "target": target} | ends | values
            found.setdefault((source, target, values["origin"]), row)

    for p in sorted(outcome.chosen, key=lambda link: -link.confidence):
        values = {
            name: getattr(p, name) for name in ("preposition", "relation", "confidence", "status")
        }
        add(p.anaphor, p.antecedent, origin=LINK, implicit=True, **values)
    for f in outcome.facts:
        values = {name: getattr(f, name) for name in ("preposition", "confidence", "implicit")}
        add(f.subject, f.object, origin=FACT, status=PROPOSED, **values)
    return list(found.values())
