"""Bridging resolution for English and German on a graph database.

The names below are the public API. The packages `kg`, `resolver` and `cypher` are its workings,
and may change from one release to the next.
"""

from importlib.metadata import version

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
from resolver.api import Resolver
from resolver.evaluation.api import evaluate
from resolver.results import Link, Resolution, Span
from resolver.training.api import train

__version__ = version("bridgegraph")
__all__ = [
    "BridgegraphError",
    "Edge",
    "Graph",
    "InputError",
    "Link",
    "Loaded",
    "ModelError",
    "Node",
    "QueryError",
    "Resolution",
    "Resolver",
    "Rule",
    "RuleError",
    "Span",
    "StoreError",
    "Table",
    "Walk",
    "build_knowledge",
    "evaluate",
    "list_rules",
    "train",
]
