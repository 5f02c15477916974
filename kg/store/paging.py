"""Read all the nodes of a label, or all the edges of a type, in pages of a bounded size."""

from collections.abc import Iterator

from kg.store import schema
from kg.store.base import Row, Store

PAGE = 10_000


def _parts(store: Store, label: str) -> Iterator[tuple[str, Row]]:
    """Conditions on `n` that between them select each node of the label once."""
    if label in schema.BATCHED:
        batches = store.read(f"MATCH (n:{label}) RETURN DISTINCT n.batch AS batch").rows
        for batch in sorted(row["batch"] for row in batches if row["batch"] is not None):
            yield "n.batch = $batch", {"batch": batch}
        if any(row["batch"] is None for row in batches):  # nodes that a user made
            yield "n.batch IS NULL", {}
        return
    after = ""
    query = f"MATCH (n:{label}) WHERE n.id > $after RETURN n.id AS id ORDER BY id LIMIT {PAGE}"
    while ids := store.read(query, {"after": after}).rows:
        yield "n.id > $after AND n.id <= $last", {"after": after, "last": ids[-1]["id"]}
        after = ids[-1]["id"]


def node_pages(store: Store, label: str) -> Iterator[list[Row]]:
    """With the properties of the store's own format."""
    if not (properties := schema.of_format(store.format).nodes.get(label)):
        return
    columns = ", ".join(f"n.{name} AS `{name}`" for name in properties)
    for condition, parameters in _parts(store, label):
        yield store.read(f"MATCH (n:{label}) WHERE {condition} RETURN {columns}", parameters).rows


def edge_pages(store: Store, edge_type: str) -> Iterator[list[Row]]:
    if not (edge := schema.of_format(store.format).edges.get(edge_type)):
        return
    columns = "".join(f", e.{name} AS `{name}`" for name in edge.properties)
    for condition, parameters in _parts(store, edge.source):
        yield store.read(
            f"MATCH (n:{edge.source})-[e:{edge_type}]->(m:{edge.target}) WHERE {condition} "
            f"RETURN n.id AS source, m.id AS target{columns}",
            parameters,
        ).rows
