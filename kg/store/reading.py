"""Read stored documents and their links back, a few at a time."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from kg.store import Row, Store
from kg.store.documents import document_ids, stored

_AT_ONCE = 50
_SPAN = ("id", "lemma", "start_char", "end_char", "head_start", "head_end")
_LINKS = (
    "MATCH (a:Markable)-[l:BRIDGES_TO]->(b:Markable) WHERE a.batch = $batch AND a.doc IN $ids "
    "RETURN a.doc AS doc, a.position AS position, l, "
    + ", ".join(f"{end}.{name} AS {end}_{name}" for end in "ab" for name in _SPAN)
)


@dataclass(frozen=True)
class Selection:
    """Which links to read. Empty collections select all."""

    documents: Collection[str] = ()
    rules: Collection[str] = ()
    min_confidence: float = 0.0


@dataclass(frozen=True)
class StoredDocument:
    properties: Row
    links: list[Row]  # the edge's properties, with `anaphor` and `antecedent`


def read_documents(store: Store, selection: Selection) -> Iterator[StoredDocument]:
    ids = list(dict.fromkeys(selection.documents)) or document_ids(store)
    for start in range(0, len(ids), _AT_ONCE):
        wanted, batches = ids[start : start + _AT_ONCE], defaultdict(list)
        for row in stored(store, wanted):
            batches[row["batch"]].append(row["id"])
        query = "UNWIND $ids AS wanted MATCH (d:Document {id: wanted}) RETURN d"
        found = {
            r["d"].properties["id"]: r["d"].properties for r in store.read(query, {"ids": wanted})
        }
        links = defaultdict(list)
        for batch, own in batches.items():
            rows = store.read(_LINKS, {"batch": batch, "ids": own})
            for row in sorted(rows, key=lambda row: (row["position"], row["b_id"])):
                links[row["doc"]].append(_link(row, found[row["doc"]]["text"]))
        for id_ in wanted:
            yield StoredDocument(found[id_], [x for x in links[id_] if _selected(x, selection)])


def _link(row: Row, text: str) -> Row:
    def end(letter: str) -> Row:
        span = {name: row[f"{letter}_{name}"] for name in _SPAN}
        return span | {"text": text[span["start_char"] : span["end_char"]]}

    # A link that was made by hand, with `kg query --write`, may lack any of these.
    link = {"rule": "manual", "relation": "associative", "confidence": 1.0} | row["l"].properties
    evidence = json.loads(link.get("evidence") or "{}")
    return link | {"evidence": evidence, "anaphor": end("a"), "antecedent": end("b")}


def _selected(link: Row, selection: Selection) -> bool:
    by_rule = not selection.rules or link["rule"] in selection.rules
    return by_rule and link["confidence"] >= selection.min_confidence
