"""The links as a networkx graph, and as GraphML."""

import re
from collections.abc import Iterable
from typing import TextIO

import networkx

from kg.store.reading import StoredDocument

_SPAN = ("lemma", "start_char", "end_char", "head_start", "head_end", "text")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def link_graph(documents: Iterable[StoredDocument]) -> networkx.DiGraph:
    """A node for each linked markable, and an edge from each anaphor to its antecedent."""
    graph = networkx.DiGraph()
    for document in documents:
        d = document.properties
        for link in document.links:
            for span in (link["anaphor"], link["antecedent"]):
                own = {name: span[name] for name in _SPAN if name in span}
                # Gephi shows `label` and weighs edges by `weight`.
                graph.add_node(
                    span["id"], label=span["text"], doc=d["id"], language=d["language"], **own
                )
            values = {name: link[name] for name in ("rule", "relation", "confidence")}
            graph.add_edge(
                link["anaphor"]["id"], link["antecedent"]["id"], weight=link["confidence"], **values
            )
    return graph


def write_graphml(graph: networkx.DiGraph, stream: TextIO) -> None:
    stream.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    for line in networkx.generate_graphml(graph, named_key_ids=True):
        stream.write(re.sub(_NOT_IN_XML, " ", line) + "\n")
