"""Bridging resolution for English and German on a graph database.

The names below are the public API. The packages `kg`, `resolver` and `cypher` are its workings,
and may change from one release to the next.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bridgegraph._clashes import check_for_clashes

if TYPE_CHECKING:
    from kg.api import Graph
    from kg.knowledge.loading import Loaded
    from kg.knowledge.sources.build import build_knowledge
    from kg.rules.calibration import list_rules
    from kg.rules.files import Rule
    from kg.store import Edge, Node, Table, Walk
    from kg.support.errors import (
        BridgegraphError,
        InputError,
        ModelError,
        QueryError,
        RuleError,
        StoreError,
    )
    from resolver.api import Resolver, fetch
    from resolver.evaluation.api import evaluate
    from resolver.evaluation.rules import check_rules, diff_rules
    from resolver.identities.identity import Identity, SameAs
    from resolver.results import Argument, Concept, Entity, Fact, Link, Resolution, Span, Statement
    from resolver.results.passages import Chunk
    from resolver.review.api import Review
    from resolver.review.decisions import Decision
    from resolver.training.api import train

    __version__: str

__all__ = [
    "Argument",
    "BridgegraphError",
    "Chunk",
    "Concept",
    "Decision",
    "Edge",
    "Entity",
    "Fact",
    "Graph",
    "Identity",
    "InputError",
    "Link",
    "Loaded",
    "ModelError",
    "Node",
    "QueryError",
    "Resolution",
    "Resolver",
    "Review",
    "Rule",
    "RuleError",
    "SameAs",
    "Span",
    "Statement",
    "StoreError",
    "Table",
    "Walk",
    "build_knowledge",
    "check_rules",
    "diff_rules",
    "evaluate",
    "fetch",
    "list_rules",
    "train",
]

# Imported at first use. spaCy imports this package whenever it starts, also in programs that do
# not use it and that have a `resolver` or a `kg` of their own.
_HOMES = {
    "kg.api": "Graph",
    "kg.knowledge.loading": "Loaded",
    "kg.knowledge.sources.build": "build_knowledge",
    "kg.rules.calibration": "list_rules",
    "kg.rules.files": "Rule",
    "kg.store": "Edge Node Table Walk",
    "kg.support.errors": "BridgegraphError InputError ModelError QueryError RuleError StoreError",
    "resolver.api": "Resolver fetch",
    "resolver.evaluation.api": "evaluate",
    "resolver.evaluation.rules": "check_rules diff_rules",
    "resolver.identities.identity": "Identity SameAs",
    "resolver.results": "Argument Concept Entity Fact Link Resolution Span Statement",
    "resolver.results.passages": "Chunk",
    "resolver.review.api": "Review",
    "resolver.review.decisions": "Decision",
    "resolver.training.api": "train",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("bridgegraph")
    for module, names in _HOMES.items():
        if name in names.split():
            check_for_clashes()
            globals()[name] = getattr(import_module(module), name)
            return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
