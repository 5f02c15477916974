"""The one reader of stored documents, with their markables and links."""

import json
import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from kg.store.base import Row, Run, Store
from kg.store.documents import document_ids, stored

log = logging.getLogger("bridgegraph")
MANUAL = "manual"  # in place of a rule's name, for a link that the user made in Cypher
_AT_ONCE = 50
_OWN = "WHERE a.batch = $batch AND a.doc IN $ids"
_OFFSETS = {"start_char", "end_char", "head_start", "head_end"}


@dataclass(frozen=True)
class Selection:
    """Which links to read. Empty collections select all."""

    documents: Collection[str] = ()
    rules: Collection[str] = ()
    min_confidence: float = 0.0


@dataclass
class StoredDocument:
    """An edge is its properties, with its ends as `anaphor` and `antecedent`."""

    properties: Row
    markables: dict[str, Row] = field(default_factory=dict)  # by id, in text order
    links: list[Row] = field(default_factory=list)
    proposals: list[Row] = field(default_factory=list)

    def users_links(self) -> list[Row]:
        """Those made in Cypher: each link of a system has evidence, and was proposed."""
        proposed = {_ends(proposal) for proposal in self.proposals}
        return [x for x in self.links if x["rule"] == MANUAL or _ends(x) not in proposed]


def _ends(edge: Row) -> tuple[str, str]:
    return edge["anaphor"]["id"], edge["antecedent"]["id"]


def read_documents(store: Store, selection: Selection) -> Iterator[StoredDocument]:
    ids = list(dict.fromkeys(selection.documents)) or document_ids(store)
    for start in range(0, len(ids), _AT_ONCE):
        wanted = ids[start : start + _AT_ONCE]
        stored(store, wanted)
        for document in read_some(store.read, wanted):
            document.links = [link for link in document.links if _selected(link, selection)]
            yield document


def read_some(run: Run, ids: Sequence[str]) -> list[StoredDocument]:
    """Documents that are known to be there, in a store or in an open transaction."""
    query = "UNWIND $ids AS wanted MATCH (d:Document {id: wanted}) RETURN d"
    nodes = (row["d"].properties for row in run(query, {"ids": list(ids)}))
    found, batches = {d["id"]: StoredDocument(d) for d in nodes}, defaultdict(list)
    for id_, document in found.items():
        batches[document.properties["batch"]].append(id_)
    for batch, own in batches.items():
        where = {"batch": batch, "ids": own}
        markables = (r["a"].properties for r in run(f"MATCH (a:Markable) {_OWN} RETURN a", where))
        whole = (m for m in markables if m.keys() >= _OFFSETS)
        for m in sorted(whole, key=lambda m: m.get("position", 1 << 62)):
            text = found[m["doc"]].properties["text"][m["start_char"] : m["end_char"]]
            found[m["doc"]].markables[m["id"]] = m | {"text": text}
        for document, link in _edges(run, "BRIDGES_TO", where, found):
            document.links.append(link)
        for document, proposal in _edges(run, "PROPOSED", where, found):
            document.proposals.append(proposal)
    return [found[id_] for id_ in ids]


def _edges(
    run: Run, kind: str, where: Row, documents: dict[str, StoredDocument]
) -> Iterator[tuple[StoredDocument, Row]]:
    query = (
        f"MATCH (a:Markable)-[e:{kind}]->(b:Markable) {_OWN} "
        "RETURN a.doc AS doc, coalesce(a.position, -1) AS position, a.id AS a, b.id AS b, e"
    )
    for row in sorted(run(query, where), key=lambda row: (row["position"], str(row["b"]))):
        document = documents[row["doc"]]
        anaphor, antecedent = (document.markables.get(row[end]) for end in "ab")
        if not anaphor or not antecedent:
            log.warning(
                "Left out the link from %s to %s, as these are not two phrases of one document",
                row["a"],
                row["b"],
            )
            continue
        yield (
            document,
            _completed(row["e"].properties) | {"anaphor": anaphor, "antecedent": antecedent},
        )


def _completed(given: Row) -> Row:
    """A link that was made in Cypher may lack any property, or have one of another type."""
    edge = dict(given)
    for name, default in (("rule", MANUAL), ("relation", "associative")):
        edge[name] = str(given.get(name, default))
    for name, number in (("confidence", 1.0), ("score", 0.0)):
        edge[name] = given[name] if type(given.get(name)) in (int, float) else number
    try:
        evidence = json.loads(given.get("evidence") or "{}")
    except (ValueError, TypeError):
        evidence = None
    edge["evidence"] = evidence if isinstance(evidence, dict) else {"note": str(given["evidence"])}
    return edge


def _selected(link: Row, selection: Selection) -> bool:
    by_rule = not selection.rules or link["rule"] in selection.rules
    return by_rule and link["confidence"] >= selection.min_confidence
