"""Read the named entities of a store, and write their identities."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from kg.store import Row, Store
from kg.store.changes import write_changes
from kg.store.documents import OURS
from kg.store.paging import edge_pages, node_pages
from kg.support.wording import counted
from resolver.analysis.document import Markable
from resolver.identities.identity import Identity, Trace, as_identity, ids_for, traces
from resolver.identities.matching import Group
from resolver.identities.profiles import READ, NamedEntity, Profile, only_known_name, profiles_of
from resolver.storage.reading import as_markable

log = logging.getLogger("bridgegraph")
DOCUMENTS_AT_ONCE = 2_000
_DOCUMENTS = (
    f"MATCH {OURS} RETURN d.id AS id, d.language AS language, d.batch AS batch, "
    "d.metadata IS NULL AS is_old ORDER BY batch"
)
_MENTIONS = (
    "MATCH (m:Markable)-[:MENTIONS]->(e:Entity) WHERE m.batch >= {first:d} AND m.batch <= {last:d} "
    "AND e.batch >= {first:d} AND e.batch <= {last:d} "
    "AND (EXISTS {{ MATCH (e)<-[:MENTIONS]-(n:Markable) WHERE n.form = 'name' OR n.name <> '' }} "
    "OR EXISTS {{ MATCH (e)-[:INSTANCE_OF]->(k:Concept) WHERE k.name <> '' }}) "
    "RETURN e.doc AS doc, e.id AS id, e.name AS label, e.type AS kind, "
) + ", ".join(f"m.{name} AS {name}" for name in READ)
_KNOWN_NAMES = (
    "MATCH (e:Entity)<-[:MENTIONS]-(m:Markable)-[d:DENOTES]->(k:Concept) "
    "WHERE m.batch >= {first:d} AND m.batch <= {last:d} AND d.fit = 'exact' AND k.name <> '' "
    "RETURN e.id AS id, k.name AS name, m.start_char AS start"
)


def read_profiles(store: Store) -> list[Profile]:
    documents = store.read(_DOCUMENTS).rows
    if old := [row for row in documents if row["is_old"]]:
        notice = "%s from an earlier release had no entities; `resolve --from-store` finds them."
        log.warning(notice, counted(len(old), "document"))
    languages = {row["id"]: row["language"] for row in documents}
    return [
        profile
        for first, last in _ranges([row["batch"] for row in documents])
        for doc, entities in _entities(store, first, last).items()
        if doc in languages
        for profile in profiles_of(doc, languages[doc], entities)
    ]


def _ranges(batches: Sequence[int]) -> Iterator[tuple[int, int]]:
    """`batches` has the number of each document's, in order."""
    starts = sorted(set(batches[::DOCUMENTS_AT_ONCE]))
    for first, following in zip(starts, [*starts[1:], None], strict=False):
        yield first, batches[-1] if following is None else following - 1


def _entities(store: Store, first: int, last: int) -> dict[str, list[NamedEntity]]:
    rows = store.read(_MENTIONS.format(first=first, last=last)).rows
    rows.sort(key=lambda row: (row["start_char"] or 0, row["end_char"] or 0))
    mentions: dict[tuple[str, str, str, str], list[Markable]] = defaultdict(list)
    for row in rows:
        entity = row["doc"], row["id"], row["label"] or "", row["kind"] or "other"
        mentions[entity].append(as_markable({n: row[n] for n in READ if row[n] is not None}))
    known: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for row in store.read(_KNOWN_NAMES.format(first=first, last=last)):
        known[row["id"]].append((row["name"], row["start"]))
    by_document = defaultdict(list)
    for (doc, id_, name, kind), its_mentions in mentions.items():
        entity_id, known_as = id_.rpartition("#")[2], only_known_name(known[id_])
        by_document[doc].append(NamedEntity(entity_id, name, kind, its_mentions, known_as))
    return by_document


def write_identities(store: Store, groups: Sequence[Group]) -> list[Identity]:
    """Only what differs is written. If this is interrupted, the next call finishes it."""
    # A database may hold Identities of its owner, which have no `members`.
    old_nodes = {r["id"]: r for page in node_pages(store, "Identity") for r in page if r["members"]}
    old_edges: dict[str, list[Row]] = defaultdict(list)
    for row in (row for page in edge_pages(store, "SAME_AS") for row in page):
        if row["target"] in old_nodes:
            old_edges[row["source"]].append(row)
    ids = ids_for(groups, {id_: _traces_in(row) for id_, row in old_nodes.items()})
    identities = {group: as_identity(ids[group], group) for group in groups}
    nodes = {ids[group]: [_node(identity, group)] for group, identity in identities.items()}
    edges = {row["source"]: [row] for each in identities.values() for row in _edges(each)}
    _write(store, "Identity", {id_: [old_nodes[id_]] for id_ in nodes if id_ in old_nodes}, nodes)
    _write(store, "SAME_AS", old_edges, edges)
    _write(
        store, "Identity", {id_: [row] for id_, row in old_nodes.items() if id_ not in nodes}, {}
    )
    return sorted(identities.values(), key=lambda each: (-len(each.entities), each.name, each.id))


def _traces_in(node: Row) -> list[Trace]:
    with suppress(ValueError, TypeError):  # It may have been changed in Cypher.
        return [(str(document), str(key)) for document, key in json.loads(node["members"])]
    return []


def _node(identity: Identity, group: Group) -> Row:
    return {
        **{name: getattr(identity, name) for name in ("id", "name", "type", "aliases")},
        "documents": len({entity.document for entity in identity.entities}),
        "members": json.dumps(traces(group), ensure_ascii=False),
    }


def _edges(identity: Identity) -> Iterator[Row]:
    for entity in identity.entities:
        yield {
            "source": f"{entity.document}#{entity.entity}",
            "target": identity.id,
            "confidence": entity.confidence,
            "evidence": json.dumps(entity.evidence, ensure_ascii=False),
        }


def _write(
    store: Store, name: str, old: Mapping[str, list[Row]], new: Mapping[str, list[Row]]
) -> None:
    changed = sorted(key for key in old.keys() | new.keys() if old.get(key) != new.get(key))
    for start in range(0, len(changed), store.rows_at_once):
        keys = changed[start : start + store.rows_at_once]
        before, after = ([row for key in keys for row in rows.get(key, ())] for rows in (old, new))
        store.write(partial(write_changes, old={name: before}, new={name: after}))
