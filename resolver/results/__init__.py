"""What resolving a document yields: an `Outcome` for bridgegraph, and a `Resolution` for users."""

from resolver.results.layers.concepts import Concept
from resolver.results.layers.facts import Fact
from resolver.results.layers.statements import Argument, Statement
from resolver.results.links import ACCEPTED, ADDED, PROPOSED, Link, Proposal
from resolver.results.outcome import Outcome
from resolver.results.places import Span
from resolver.results.resolution import Entity, Resolution

__all__ = [
    "ACCEPTED",
    "ADDED",
    "PROPOSED",
    "Argument",
    "Concept",
    "Entity",
    "Fact",
    "Link",
    "Outcome",
    "Proposal",
    "Resolution",
    "Span",
    "Statement",
]
