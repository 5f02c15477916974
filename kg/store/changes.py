"""Write rows of nodes and edges, or only what differs between two sets of them."""

from collections import defaultdict
from collections.abc import Iterable

from kg.store import schema
from kg.store.base import Row, Transaction

Rows = dict[str, list[Row]]  # by label or edge type, in the order in which they are written
_SHARED = ("Lemma", "Name")  # among documents


def joined(parts: Iterable[Rows]) -> Rows:
    whole: Rows = defaultdict(list)
    for part in parts:
        for name, rows in part.items():
            whole[name] += rows
    return dict(whole)


def write_rows(tx: Transaction, parts: Iterable[Rows]) -> None:
    for name, rows in joined(parts).items():
        if name in _SHARED:
            tx.ensure_nodes(name, list({row["id"]: row for row in reversed(rows)}.values()))
        elif name in schema.NODES:
            tx.add_nodes(name, rows)
        else:
            tx.add_edges(name, rows)


def write_changes(tx: Transaction, old: Rows, new: Rows) -> None:
    """Write only what differs, so that a small change costs little and spares the user's edits."""
    added: Rows = {}
    for name in sorted(new, key=lambda name: name in schema.NODES):  # edges go before their nodes
        key = "id" if name in schema.NODES else "source"
        before, after = (_grouped(rows.get(name, ()), key) for rows in (old, new))
        changed = [id_ for id_ in after if after[id_] != before.get(id_)]
        stale = [id_ for id_ in before if before[id_] != after.get(id_)]
        if name in schema.EDGES:
            source = schema.EDGES[name].source
            _for_each(tx, stale, f"MATCH (:{source} {{id: wanted}})-[x:{name}]->() DELETE x")
        elif name not in _SHARED:
            gone = [id_ for id_ in stale if id_ not in after]
            _for_each(tx, gone, f"MATCH (x:{name} {{id: wanted}}) DETACH DELETE x")
            tx.set_nodes(name, [after[id_][0] for id_ in changed if id_ in before])
            changed = [id_ for id_ in changed if id_ not in before]
        added[name] = [row for id_ in changed for row in after[id_]]
    write_rows(tx, [{name: added[name] for name in new}])


def _grouped(rows: Iterable[Row], key: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return groups


def _for_each(tx: Transaction, ids: list[str], action: str) -> None:
    if ids:
        tx.run(f"UNWIND $ids AS wanted {action}", {"ids": ids})
