"""Write documents, proposals and links into the graph."""

import json
from collections.abc import Sequence
from dataclasses import fields

from kg.store import Row, Transaction
from resolver.analysis.batch import Batch, markable_id
from resolver.analysis.document import Document, Markable
from resolver.results import Outcome, Proposal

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


def write_links(tx: Transaction, outcomes: Sequence[Outcome]) -> None:
    def edge(outcome: Outcome, p: Proposal) -> Row:
        document = outcome.analysis.document.id
        return {
            "source": markable_id(document, p.anaphor),
            "target": markable_id(document, p.antecedent),
            "rule": p.rule,
            "score": p.score,
            "relation": p.relation,
            "confidence": p.confidence,
            "evidence": json.dumps(p.evidence, ensure_ascii=False),
        }

    tx.add_edges("PROPOSED", [edge(o, p) for o in outcomes for p in o.proposals])
    tx.add_edges("BRIDGES_TO", [edge(o, p) for o in outcomes for p in o.chosen])
