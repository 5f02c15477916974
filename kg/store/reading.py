"""The one reader of stored documents, with their markables, links and entities."""

import json
import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from kg.store.base import Row, Run, Store
from kg.store.documents import document_ids, stored
from kg.store.schema import NODES

log = logging.getLogger("bridgegraph")
MANUAL = "manual"  # in place of a rule's name, for a link that the user made in Cypher
REVIEW = "review"  # the same, for one that a decision made
LINK, FACT = "link", "fact"  # the origins of RELATES_TO
_AT_ONCE = 50
_OWN = "WHERE a.batch = $batch AND a.doc IN $ids"
_ORDER = "a.start_char AS first, a.end_char AS stop, a.position AS position"
# The columns for a markable `a` that denotes a concept `c` by the edge `d`.
DENOTED = (
    "a.id AS markable, c.source AS source, c.iri AS iri, c.label AS label, d.fit AS fit, "
    "c.name AS name"
)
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
    # By id, in the order of their first mentions. `mentioned` has each markable's confidence.
    entities: dict[str, Row] = field(default_factory=dict)
    relations: list[Row] = field(default_factory=list)  # with the ids `source` and `target`
    # In text order. `arguments` has the properties of each one's edges, with the `entity`'s id.
    statements: list[Row] = field(default_factory=list)
    concepts: list[Row] = field(default_factory=list)  # of its entities, with the columns `DENOTED`

    def users_links(self) -> list[Row]:
        """Those made in Cypher: each link of a system has evidence, and was proposed."""
        proposed = {_ends(proposal) for proposal in self.proposals}
        undecided = (link for link in self.links if link["rule"] != REVIEW)
        return [x for x in undecided if x["rule"] == MANUAL or _ends(x) not in proposed]


def _in_text(row: Row) -> tuple[int, int, int]:
    return row["first"] or 0, -(row["stop"] or 0), row["position"] or 0


def _ends(edge: Row) -> tuple[str, str]:
    return edge["anaphor"]["id"], edge["antecedent"]["id"]


def read_documents(store: Store, selection: Selection) -> Iterator[StoredDocument]:
    ids = list(dict.fromkeys(selection.documents)) or document_ids(store)
    for start in range(0, len(ids), _AT_ONCE):
        wanted = ids[start : start + _AT_ONCE]
        stored(store, wanted)
        for document in read_some(store.read, wanted):
            document.links = [link for link in document.links if _selected(link, selection)]
            kept = {(x["anaphor"]["id"], x["antecedent"]["id"]) for x in document.links}
            document.relations = [
                r
                for r in document.relations
                if r["confidence"] >= selection.min_confidence
                if not selection.rules
                or (r["origin"] == LINK and (r["subject"], r["object"]) in kept)
            ]
            yield document


def read_sentences(store: Store, document: StoredDocument) -> dict[int, Row]:
    """By their positions."""
    where = {"batch": document.properties["batch"], "ids": [document.properties["id"]]}
    nodes = (
        row["a"].properties for row in store.read(f"MATCH (a:Sentence) {_OWN} RETURN a", where)
    )
    return {n["position"]: n for n in nodes if n.keys() >= {"position", "start_char", "end_char"}}


def read_some(run: Run, ids: Sequence[str]) -> list[StoredDocument]:
    """Documents that are known to be there, in a store or in an open transaction."""
    query = "UNWIND $ids AS wanted MATCH (d:Document {id: wanted}) RETURN d"
    nodes = (row["d"].properties for row in run(query, {"ids": list(ids)}))
    by_id, batches = {d["id"]: StoredDocument(d) for d in nodes}, defaultdict(list)
    for id_, document in by_id.items():
        batches[document.properties["batch"]].append(id_)
    for batch, batch_ids in batches.items():
        where = {"batch": batch, "ids": batch_ids}
        markables = (r["a"].properties for r in run(f"MATCH (a:Markable) {_OWN} RETURN a", where))
        whole = (m for m in markables if m.keys() >= _OFFSETS)
        for m in sorted(whole, key=lambda m: m.get("position", 1 << 62)):
            text = by_id[m["doc"]].properties["text"][m["start_char"] : m["end_char"]]
            by_id[m["doc"]].markables[m["id"]] = m | {"text": text}
        for document, link in _edges(run, "BRIDGES_TO", where, by_id):
            document.links.append(link)
        for document, proposal in _edges(run, "PROPOSED", where, by_id):
            document.proposals.append(proposal)
        # Documents from format 1 have no entities, and their store may have no place for them.
        if any("metadata" in by_id[id_].properties for id_ in batch_ids):
            _add_entities(run, where, by_id)
        # Nor have those from format 2 any statements or concepts.
        if any("settings" in by_id[id_].properties for id_ in batch_ids):
            _add_statements(run, where, by_id)
            _add_concepts(run, where, by_id)
    return [by_id[id_] for id_ in ids]


def _entity(node: Row) -> Row:
    """Without its mentions. A user may have changed or removed any property in Cypher."""
    aliases = node.get("aliases")
    return {
        "name": node.get("name") or "",
        "type": node.get("type") or "other",
        "naming": node.get("naming"),
        "aliases": list(map(str, aliases)) if isinstance(aliases, list) else [],
        "mentioned": {},
    }


def _add_entities(run: Run, where: Row, documents: dict[str, StoredDocument]) -> None:
    query = (
        f"MATCH (a:Markable)-[m:MENTIONS]->(e:Entity) {_OWN} AND e.batch = $batch "
        f"RETURN a.doc AS doc, a.id AS id, {_ORDER}, "
        "m.confidence AS sure, e"
    )
    for row in sorted(run(query, where), key=_in_text):
        document = documents[row["doc"]]
        if row["id"] in document.markables:
            node = row["e"].properties
            if node.get("id") not in document.entities:
                document.entities[node.get("id")] = _entity(node)
            entity = document.entities[node.get("id")]
            entity["mentioned"][row["id"]] = 1.0 if row["sure"] is None else row["sure"]
    query = f"MATCH (a:Entity)-[:NAMED]->(n:Name) {_OWN} RETURN a.doc AS doc, a.id AS id, n"
    for row in run(query, where):
        if entity := documents[row["doc"]].entities.get(row["id"], {}):
            entity["named"] = row["n"].properties
    query = (
        f"MATCH (a:Entity)-[r:RELATES_TO]->(b:Entity) {_OWN} "
        "RETURN a.doc AS doc, a.id AS source, b.id AS target, r"
    )
    for row in sorted(
        run(query, where), key=lambda r: (r["source"], r["target"], str(r["r"].properties))
    ):
        document, ends = documents[row["doc"]], {end: row[end] for end in ("source", "target")}
        if set(ends.values()) <= document.entities.keys():
            document.relations.append(
                {"origin": MANUAL, "confidence": 1.0} | row["r"].properties | ends
            )


def _add_statements(run: Run, where: Row, documents: dict[str, StoredDocument]) -> None:
    """One that was made or changed in Cypher is read only if it has all properties."""
    nodes = (row["a"].properties for row in run(f"MATCH (a:Statement) {_OWN} RETURN a", where))
    whole = {n["id"]: n | {"arguments": []} for n in nodes if n.keys() >= NODES["Statement"].keys()}
    query = (
        f"MATCH (a:Statement)-[r:ARGUMENT]->(e:Entity) {_OWN} RETURN a.doc AS doc, a.id AS id, "
        "r.role AS role, r.mention AS mention, e.id AS entity ORDER BY mention, role"
    )
    for row in run(query, where) if whole else ():
        entity = documents[row["doc"]].entities.get(row["entity"])
        if row["id"] in whole and row["role"] and entity and row["mention"] in entity["mentioned"]:
            whole[row["id"]]["arguments"].append(row)
    for statement in sorted(whole.values(), key=lambda statement: statement["position"]):
        documents[statement["doc"]].statements.append(statement)


def _add_concepts(run: Run, where: Row, documents: dict[str, StoredDocument]) -> None:
    query = (
        "MATCH (a:Markable)-[d:DENOTES]->(c:Concept), "
        "(a)-[:MENTIONS]->(e:Entity)-[:INSTANCE_OF]->(c) "
        f"{_OWN} RETURN a.doc AS doc, e.id AS entity, {DENOTED}"
    )
    for row in run(query, where):
        if row["markable"] in documents[row["doc"]].markables and row["iri"]:
            documents[row["doc"]].concepts.append(row)


def _edges(
    run: Run, kind: str, where: Row, documents: dict[str, StoredDocument]
) -> Iterator[tuple[StoredDocument, Row]]:
    query = (
        f"MATCH (a:Markable)-[e:{kind}]->(b:Markable) {_OWN} "
        f"RETURN a.doc AS doc, {_ORDER}, a.id AS a, b.id AS b, e"
    )
    for row in sorted(run(query, where), key=lambda row: (_in_text(row), str(row["b"]))):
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
    edge.setdefault("status", "added" if edge["rule"] == MANUAL else "proposed")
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
