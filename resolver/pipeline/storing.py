"""Write documents, proposals and links into the graph."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace

from kg.store import Row, Store, Transaction
from resolver.analysis.batch import Batch, markable_id
from resolver.analysis.document import Analysis, Document, Markable, Token
from resolver.results import Outcome, Proposal

_FEATURES = [field.name for field in fields(Markable)]


def write_documents(tx: Transaction, batch: Batch, provenance: Sequence[Row]) -> None:
    """`provenance` has, for each document, the properties that say what made its links."""
    documents, sentences, markables = list[Row](), list[Row](), list[Row]()
    for analysis, made_by in zip(batch.analyses, provenance, strict=True):
        d = analysis.document
        documents.append(
            {"id": d.id, "language": d.language, "text": d.text, "source": d.source}
            | {"model": analysis.model, "batch": batch.number, **made_by}
        )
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
    tx.ensure_nodes("Lemma", lemmas)
    tx.add_edges("HEAD", [{"source": m["id"], "target": m["lemma"]} for m in markables])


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


def read_outcomes(store: Store, documents: Sequence[tuple[Document, Row]]) -> list[Outcome]:
    """Stored links, with their markables and sentences. The rows are of `documents.STORED`."""
    query = (
        "MATCH (s:Sentence)-[:HAS_MARKABLE]->(a:Markable)-[l:BRIDGES_TO]->(b:Markable) "
        "WHERE s.batch = $batch AND a.batch = $batch AND a.doc IN $ids "
        "RETURN s.start_char AS first, s.end_char AS stop, a, l, b"
    )
    ids, links = [document.id for document, _ in documents], defaultdict(list)
    for batch in {row["batch"] for _, row in documents}:
        for row in store.read(query, {"batch": batch, "ids": ids}):
            links[row["a"].properties["doc"]].append(row)
    return [_outcome(document, row, links[document.id]) for document, row in documents]


def _outcome(document: Document, stored: Row, links: list[Row]) -> Outcome:
    """Words are not stored, so each link's sentence stands as one token."""
    links = sorted(links, key=lambda row: row["a"].properties["position"])
    markables, chosen = [], []
    for at, row in enumerate(links):
        for end in "ab":
            features: Row = {name: row[end].properties.get(name) for name in _FEATURES}
            markables.append(replace(Markable(**features), sentence=at))
        edge = row["l"].properties
        values = (
            edge["rule"],
            0.0,
            edge["relation"],
            edge["confidence"],
            json.loads(edge["evidence"]),
        )
        chosen.append(Proposal(2 * at, 2 * at + 1, *values))
    tokens = tuple(Token(row["first"], row["stop"], "") for row in links)
    document = replace(
        document, language=stored["language"], tokens=tokens, sentences=tuple(range(len(links)))
    )
    return Outcome(Analysis(document, markables, stored["model"]), [], chosen)
