"""A small network on the judge's own inputs, which tells what type of thing a markable is."""

from collections.abc import Callable, Sequence

import numpy as np

from resolver.analysis.document import Analysis
from resolver.analysis.entities import Chain
from resolver.systems.hybrid.network import Array, Weights, hidden_layer, unchanged

# CorefUD's types, less the two that GUMBridge does not use.
TYPES = "abstract animal event object organization person place plant substance time".split()
HIDDEN = 96
# What the word lists' vote adds to the mean probability of its type. They know words and tags
# that the network never saw.
VOTE = 0.2


def shapes(vector: int, unary: int) -> dict[str, tuple[int, ...]]:
    return {
        "vector": (vector, HIDDEN),
        "unary": (unary, HIDDEN),
        "hidden_bias": (HIDDEN,),
        "output": (HIDDEN, len(TYPES)),
        "output_bias": (len(TYPES),),
    }


def logits(
    weights: Weights, vectors: Array, unary: Array, drop: Callable[[Array], Array] = unchanged
) -> Array:
    """A row for each markable, and a column for each of `TYPES`."""
    return hidden_layer(weights, vectors, unary, drop) @ weights["output"] + weights["output_bias"]


def learned_type(analysis: Analysis, entity: Chain, shares: Sequence[np.ndarray]) -> str:
    """`entity` has the type of the vote, and `shares` a row of probabilities for each markable."""
    is_given = any(
        analysis.markables[at].extent in analysis.document.types for at in entity.mentions
    )
    if is_given or entity.type == "number":
        return entity.type
    totals = np.mean([shares[at] for at in entity.mentions], axis=0)
    if entity.type in TYPES:
        totals[TYPES.index(entity.type)] += VOTE
    return TYPES[int(totals.argmax())]
