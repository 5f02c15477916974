"""Write documents, proposals, links and entities into the graph."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import fields

from kg.store import Row, Transaction
from kg.store.changes import Rows, joined, write_rows
from resolver.analysis.batch import Batch, markable_id
from resolver.analysis.document import Analysis, Document, Markable
from resolver.analysis.entities import entity_rows, has_proper_name
from resolver.results import Outcome
from resolver.results.layers import LAYERS
from resolver.results.links import link_rows
from resolver.results.places import Places
from resolver.storage.denoting import write_denotations

_FEATURES = [field.name for field in fields(Markable)]


def write_documents(tx: Transaction, batch: Batch, provenance: Sequence[Row]) -> None:
    """`provenance` has, for each document, the properties that say what made its links."""
    pairs = zip(batch.analyses, provenance, strict=True)
    write_rows(tx, (_document_rows(analysis, batch.number, made_by) for analysis, made_by in pairs))
    write_rows(tx, (markable_rows(analysis, batch.number) for analysis in batch.analyses))
    write_denotations(tx, batch)


def write_outcomes(tx: Transaction, batch: Batch, outcomes: Iterable[Outcome]) -> None:
    write_rows(tx, (outcome_rows(outcome, batch.number) for outcome in outcomes))


def _document_rows(analysis: Analysis, batch: int, made_by: Row) -> Rows:
    document = analysis.document
    about = {
        "id": document.id,
        "language": document.language,
        "text": document.text,
        "source": document.source,
    }
    sentences = [
        {
            "id": f"{document.id}#s{at}",
            "position": at,
            "text": document.text[start:end],
            "doc": document.id,
        }
        | {"batch": batch, "start_char": start, "end_char": end}
        for at, (start, end) in enumerate(analysis.sentence_spans())
    ]
    metadata = _metadata(document, batch)
    return {
        "Document": [about | {"model": analysis.model, "batch": batch, **made_by}],
        "Sentence": sentences,
        "HAS_SENTENCE": [{"source": document.id, "target": row["id"]} for row in sentences],
        "Metadata": metadata,
        "HAS_METADATA": [{"source": document.id, "target": row["id"]} for row in metadata],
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
    document = analysis.document
    markables = [
        {"id": markable_id(document.id, m.position), "doc": document.id, "batch": batch}
        | {name: getattr(m, name) for name in _FEATURES}
        for m in analysis.markables
    ]
    return {
        "Markable": markables,
        "HAS_MARKABLE": [
            {"source": f"{document.id}#s{m['sentence']}", "target": m["id"]} for m in markables
        ],
        "Lemma": [
            {"id": lemma, "language": document.language, "text": lemma.partition(":")[2]}
            for lemma in {m.lemma for m in analysis.markables}
        ],
        "HEAD": [{"source": m["id"], "target": m["lemma"]} for m in markables],
    }


def outcome_rows(outcome: Outcome, batch: int) -> Rows:
    places = Places(outcome.analysis, outcome.entities)
    return joined(
        [
            entity_rows(outcome.analysis, outcome.entities, batch),
            link_rows(outcome.proposals, outcome.chosen, places),
            *(layer.to_rows(outcome.items(layer), places, batch) for layer in LAYERS),
            # Names come last, so that writers hold a popular one only briefly.
            _name_rows(outcome),
        ]
    )


def _name_rows(outcome: Outcome) -> Rows:
    document, names, edges = outcome.analysis.document, [], []
    for entity in outcome.entities:
        naming = outcome.analysis.markables[entity.naming]
        is_a_role = naming.role == "speaker" and not naming.name_words  # User, Speaker 2
        if has_proper_name(naming) and not is_a_role:
            names.append({"id": naming.name_id, "language": document.language, "text": naming.name})
            edges.append({"source": f"{document.id}#{entity.id}", "target": naming.name_id})
    return {"Name": names, "NAMED": edges}
