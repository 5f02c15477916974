"""Show a query's result as a table, as JSON Lines or as CSV, alike for both engines."""

import csv
import json
import math
import re
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TextIO

from kg.store.base import Edge, Node, Table, Walk

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# What a table shows of a node besides its id.
_CAPTIONS = {"Markable": "text", "Sentence": "text", "Lemma": "ratio", "Document": "language"}


def visible(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _CONTROL.sub(lambda match: "" if match[0] == "\r" else "\ufffd", text)


def console(stream: TextIO) -> "Console":
    from rich.console import Console

    class Piped(Console):
        def on_broken_pipe(self) -> None:  # rich would exit here, before anything is closed
            raise BrokenPipeError

    width = None if stream.isatty() else 140
    return Piped(file=stream, width=width, markup=False, highlight=False, emoji=False)


def as_data(value: Any) -> Any:
    """A value as JSON can hold it."""
    if isinstance(value, Node):
        return {"label": value.label, "properties": as_data(value.properties)}
    if isinstance(value, Edge):
        return {"type": value.type, "properties": as_data(value.properties)}
    if isinstance(value, Walk):
        return {"nodes": as_data(value.nodes), "edges": as_data(value.edges)}
    if isinstance(value, list | tuple):
        return [as_data(item) for item in value]
    if isinstance(value, dict):
        return {str(name): as_data(item) for name, item in value.items()}
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value if isinstance(value, str | int | float | None) else str(value)


def as_text(value: Any) -> str:
    """A value in a table's cell. Nodes, edges and paths look as they do in Cypher."""
    if isinstance(value, Node):
        shown = {k: value.properties.get(k) for k in ("id", _CAPTIONS.get(value.label, "id"))}
        return f"(:{value.label}{_map(shown)})"
    if isinstance(value, Edge):
        shown = {name: item for name, item in value.properties.items() if name != "evidence"}
        return f"[:{value.type}{_map(shown)}]"
    if isinstance(value, Walk):
        text = as_text(value.nodes[0]) if value.nodes else ""
        for edge, node in zip(value.edges, value.nodes[1:], strict=False):
            arrow = "-{}->" if edge.target == node.key else "<-{}-"
            text += arrow.format(as_text(edge)) + as_text(node)
        return text
    if isinstance(value, list):
        return f"[{', '.join(map(as_text, value))}]"
    if isinstance(value, dict):
        return _map(value).strip() or "{}"
    if isinstance(value, float):
        return str(round(value, 4))
    return json.dumps(value) if isinstance(value, bool) else "" if value is None else str(value)


def _map(properties: dict[str, Any]) -> str:
    pairs = [
        f"{name}: {json.dumps(v, ensure_ascii=False) if isinstance(v, str) else as_text(v)}"
        for name, v in properties.items()
        if v is not None
    ]
    return f" {{{', '.join(pairs)}}}" if pairs else ""


def csv_cell(value: Any) -> str:
    data = as_data(value)
    if not isinstance(data, str):
        return "" if data is None else json.dumps(data, ensure_ascii=False)
    # A spreadsheet would run such text as a formula.
    is_formula = data.startswith(("\t", "\r")) or data.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{data}" if is_formula else data


def write_table(table: Table, output_format: str, stream: TextIO, title: str = "") -> None:
    if output_format == "jsonl":
        for row in table:
            stream.write(json.dumps(as_data(row), ensure_ascii=False) + "\n")
    elif output_format == "csv":
        writer = csv.writer(stream)
        writer.writerow(map(csv_cell, table.columns))
        writer.writerows(map(csv_cell, row.values()) for row in table)
    else:
        from rich import box
        from rich.table import Table as Grid

        grid = Grid(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for column in table.columns:
            is_number = all(type(row[column]) in (int, float, type(None)) for row in table)
            grid.add_column(
                visible(column), justify="right" if is_number else "left", overflow="fold"
            )
        for row in table:
            grid.add_row(*(visible(as_text(row[column])) for column in table.columns))
        if title:
            console(stream).print(f"\n{title}", style="bold")
        console(stream).print(grid)


def table_of(rows: list[dict[str, Any]]) -> Table:
    return Table(list(rows[0]) if rows else [], rows)
