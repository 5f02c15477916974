"""Statements on the embedded engine: inserting rows, and reading values and errors."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import ladybug
import pyarrow as pa

from cypher.tokens import with_integer
from kg.store import schema
from kg.store.base import Edge, Node, Row, Table, Transaction, Walk
from kg.support.errors import QueryError, StoreError

FULL = "no space left on the disk. What was stored before is safe; make room and run this again."
DAMAGED = "this file is damaged, or is no store. Use a backup, or another --db"
_ARROW = {
    schema.TEXT: pa.string(),
    schema.INTEGER: pa.int64(),
    schema.REAL: pa.float64(),
    schema.FLAG: pa.bool_(),
    schema.TEXTS: pa.list_(pa.string()),
}
_SYNTAX_ERROR = re.compile(
    r"Parser exception: (?:Invalid|mismatched|extraneous) input .*"
    r"\(line: (?P<line>\d+), offset: \d+\)\n"
    r'"(?P<shown>[^\n]*)"\n(?P<marker> +\^+)$',
    re.DOTALL,
)


class OutOfPool(StoreError):  # noqa: N818
    pass


class LadybugTransaction(Transaction):
    """Inserts through the log, so that it is stored whole or not at all.

    Do not follow edges from its new nodes: across a block of 131,072 rows, some are missed.
    """

    rolls_back_cleanly = False  # the engine can go on after a rollback without being reopened

    def __init__(self, connection: ladybug.Connection, location: str) -> None:
        self.connection = connection
        self.location = location
        self.logged = 0  # bytes of the rows that a commit must write to the log
        self.nodes = 0

    def commit(self) -> None:
        self.run("COMMIT")
        if self.logged:  # or each later rollback would replay the whole log
            self.run("CHECKPOINT")

    def end(self) -> None:
        """Roll back what is not committed. The connection would hold on to its batch's memory."""
        self._roll_back()
        self.connection.close()

    def _roll_back(self) -> None:
        with suppress(StoreError):  # a failed statement has rolled back already
            self.run("ROLLBACK")

    def _run(self, query: str, parameters: Row, limit: int | None = None) -> Table:
        written = query
        # Only a literal lets the engine skip the blocks of other batches.
        if type(parameters.get("batch")) is int:
            query = self._with_batch(query, parameters.pop("batch"))
        try:
            results = self._execute(query, parameters)
            with results[-1] if isinstance(results, list) else results as result:
                columns = _distinct(result.get_column_names())
                rows = result.get_all() if limit is None else result.get_n(limit)
        except (RuntimeError, IndexError, ValueError, OverflowError) as error:
            failure = _syntax_error(str(error), written) or _failure(error, self.location)
        else:
            return Table(
                columns, [dict(zip(columns, map(_value, row), strict=True)) for row in rows]
            )
        # Raised out here, as the engine's traceback would keep the database open after `close`.
        raise failure

    def _with_batch(self, query: str, batch: int) -> str:
        return with_integer(query, "batch", batch)

    def _execute(self, query: str, parameters: Row) -> Any:
        return self.connection.execute(query, parameters)

    def add_nodes(self, label: str, rows: Sequence[Row]) -> None:
        self.nodes += len(rows)
        if rows:
            self._insert(label, _arrow(schema.NODES[label], rows))

    def ensure_nodes(self, label: str, rows: Sequence[Row]) -> None:
        present = self._present(label, rows)
        self.add_nodes(label, [row for row in rows if row["id"] not in present])

    def set_nodes(self, label: str, rows: Sequence[Row]) -> None:
        present = self._present(label, rows)
        if present:
            properties = schema.NODES[label]
            assignments = ", ".join(f"n.{name} = {name}" for name in properties if name != "id")
            table = _arrow(properties, [row for row in rows if row["id"] in present])
            query = f"LOAD FROM $rows MATCH (n:{label}) WHERE n.id = id SET {assignments}"
            self.logged += table.nbytes
            self._run(query, {"rows": table})
        self.add_nodes(label, [row for row in rows if row["id"] not in present])

    def add_edges(self, edge_type: str, rows: Sequence[Row]) -> None:
        if rows:
            ends = {"source": schema.TEXT, "target": schema.TEXT}
            self._insert(edge_type, _arrow(ends | schema.EDGES[edge_type].properties, rows))

    def add_edge_columns(self, edge_type: str, table: pa.Table) -> None:
        self._insert(edge_type, table.combine_chunks())

    def _present(self, label: str, rows: Sequence[Row]) -> set[str]:
        if not rows:
            return set()
        query = f"LOAD FROM $rows MATCH (n:{label}) WHERE n.id = id RETURN n.id AS found"
        ids = _arrow({"id": schema.TEXT}, rows)
        return {row["found"] for row in self._run(query, {"rows": ids})}

    def _insert(self, name: str, rows: pa.Table) -> None:
        edge = schema.EDGES.get(name)
        values = ", ".join(f"{p}: {p}" for p in (edge.properties if edge else schema.NODES[name]))
        action = (
            # In one MATCH, the two ends would be found in a cross product.
            f"MATCH (a:{edge.source} {{id: source}}) WITH * MATCH (b:{edge.target} {{id: target}}) "
            f"CREATE (a)-[:{name} {{{values}}}]->(b)"
            if edge
            else f"CREATE (:{name} {{{values}}})"
        )
        self.logged += rows.nbytes
        self._run(f"LOAD FROM $rows {action}", {"rows": rows})


class BulkTransaction(LadybugTransaction):
    """Inserts with COPY, which is quicker and takes millions of rows.

    COPY bypasses the log, so a crash in the commit keeps only the transaction's other changes.
    Rolling it back kills the process if two blocks of nodes, the last, have no such edges.
    """

    def commit(self) -> None:
        self.run("COMMIT")  # after a COPY, the engine writes a checkpoint by itself

    def _insert(self, name: str, rows: pa.Table) -> None:
        self._run(f"COPY {name} FROM $rows", {"rows": rows})


class TrialTransaction(BulkTransaction):
    """Safe both to query and to roll back, but not to commit: the log would lack the nodes."""

    def _insert(self, name: str, rows: pa.Table) -> None:
        kind = LadybugTransaction if name in schema.EDGES else BulkTransaction
        kind._insert(self, name, rows)


def _syntax_error(message: str, written: str) -> QueryError | None:
    """The engine repeats all of the query before the fault, and shows `$batch` as its value."""
    if not (match := _SYNTAX_ERROR.match(message.strip())):
        return None
    number, shown, marker = int(match["line"]), match["shown"], match["marker"]
    line = "".join(written.split("\n")[number - 1 : number]).rstrip("\r")
    # What follows the fault is as long in both, unless `$batch` stands there too.
    start = marker.index("^") - 1
    start += 0 if line[:start] == shown[:start] else len(line) - len(shown)
    marked = " " * start + marker.strip()
    line = line.replace("\t", " ")
    return QueryError(f"Parser exception: unexpected input (line: {number})\n{line}\n{marked}")


def _failure(error: Exception, location: str) -> StoreError:
    message = str(error).strip()
    if message.startswith("Buffer manager"):
        return OutOfPool(f"{location}: out of memory. Raise KG_MEMORY_MB (default 512).")
    if isinstance(error, UnicodeDecodeError):
        return StoreError(f"{location}: {DAMAGED}")
    if "No space left" in message:
        return StoreError(f"{location}: {FULL}")
    if message.startswith(("IO exception", "Storage exception")) or "checkpoint" in message:
        return StoreError(f"{location}: {message}")
    return QueryError("The query ran out of time." if message == "Interrupted." else message)


def _arrow(properties: dict[str, str], rows: Sequence[Row]) -> pa.Table:
    fields = pa.schema([(name, _ARROW[kind]) for name, kind in properties.items()])
    return pa.Table.from_pylist(list(rows), schema=fields)


def _value(value: Any) -> Any:
    if isinstance(value, list):
        return [_value(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "_NODES" in value:
        return Walk(_value(value["_NODES"]), _value(value["_RELS"]))
    if "_LABEL" not in value:
        return {name: _value(item) for name, item in value.items()}
    properties = {
        name: item for name, item in sorted(value.items()) if name[0] != "_" and item is not None
    }
    if "_SRC" in value:
        return Edge(value["_LABEL"], properties, _key(value["_SRC"]), _key(value["_DST"]))
    return Node(value["_LABEL"], properties, _key(value["_ID"]))


def _key(internal: dict[str, int]) -> str:
    return f"{internal['table']}:{internal['offset']}"


def _distinct(names: list[str]) -> list[str]:
    """This engine lets two columns have one name, and a row holds its values by their names."""
    columns: list[str] = []
    for number, name in enumerate(names, 1):
        columns.append(f"{name} ({number})" if name in columns else name)
    return columns
