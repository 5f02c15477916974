"""The judge's network, written once for NumPy arrays and for PyTorch tensors.

One softmax decides a markable's class; `classes` lists them. The network for prepositions has
the same shape, with other outputs.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from kg.rules.files import RELATIONS

Array = Any
Weights = Mapping[str, Array]
HIDDEN, PRODUCT, PAIR = 256, 48, 160  # of a new network; a saved one has its own
# The judge's outputs for a pair. From `_FIRST_RELATION` on there is one for each relation.
_BRIDGING, _COREFERENCE, _FIRST_RELATION = 0, 1, 2
OUTPUTS = _FIRST_RELATION + len(RELATIONS)


def shapes(
    vector: int, unary: int, pair: int, outputs: int = OUTPUTS
) -> dict[str, tuple[int, ...]]:
    """`vector`, `unary` and `pair` are the numbers of inputs of each kind."""
    return {
        "vector": (vector, HIDDEN),
        "unary": (unary, HIDDEN),
        "hidden_bias": (HIDDEN,),
        "anaphor": (HIDDEN, PRODUCT + PAIR + outputs + 1),
        "anaphor_bias": (PRODUCT + PAIR + outputs + 1,),
        "antecedent": (HIDDEN, PRODUCT + PAIR),
        "product": (PRODUCT, PAIR),
        "pair": (pair, PAIR),
        "output": (PAIR, outputs),
        "direct": (PRODUCT, outputs),
    }


def unchanged(hidden: Array) -> Array:
    return hidden


def hidden_layer(
    weights: Weights, vectors: Array, unary: Array, drop: Callable[[Array], Array]
) -> Array:
    inputs = vectors @ weights["vector"] + unary @ weights["unary"] + weights["hidden_bias"]
    return drop(inputs.clip(min=0))


def project(
    weights: Weights, vectors: Array, unary: Array, drop: Callable[[Array], Array] = unchanged
) -> tuple[Array, Array]:
    """Each markable as an anaphor and as an antecedent.

    Both rows begin with a part that is multiplied with the other's, and a part that is added to
    it. An anaphor's goes on with a term for each output, and ends with the logit of `ELSEWHERE`.
    """
    hidden = hidden_layer(weights, vectors, unary, drop)
    return hidden @ weights["anaphor"] + weights["anaphor_bias"], hidden @ weights["antecedent"]


class Scores(NamedTuple):
    """Logits, against 0 for "new"."""

    elsewhere: Array  # markables x 1
    bridging: Array  # markables x candidates
    coreference: Array
    relations: Array  # markables x candidates x relations


def pair_outputs(weights: Weights, anaphors: Array, candidates: Array, pairs: Array) -> Array:
    """Logits for pairs. The three arrays are alike in all but their last axis, or broadcast so."""
    multiplied = slice(0, len(weights["product"]))
    added = slice(multiplied.stop, candidates.shape[-1])
    per_output = slice(added.stop, -1)
    product = anaphors[..., multiplied] * candidates[..., multiplied]
    summed = anaphors[..., added] + candidates[..., added]
    hidden = (summed + product @ weights["product"] + pairs @ weights["pair"]).clip(min=0)
    return hidden @ weights["output"] + product @ weights["direct"] + anaphors[..., per_output]


def score(weights: Weights, anaphors: Array, candidates: Array, pairs: Array) -> Scores:
    outputs = pair_outputs(weights, anaphors[:, None], candidates, pairs)
    return Scores(
        elsewhere=anaphors[:, -1:],
        bridging=outputs[..., _BRIDGING],
        coreference=outputs[..., _COREFERENCE],
        relations=outputs[..., _FIRST_RELATION:],
    )
