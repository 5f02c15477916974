"""The judge's network, written once for NumPy arrays and for PyTorch tensors.

One softmax decides a markable's class: it is new; it bridges to something that is not among its
candidates; it bridges to candidate j; it corefers with candidate j.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from kg.rules.files import RELATIONS

Array = Any
Weights = Mapping[str, Array]
HIDDEN, PRODUCT, PAIR = 256, 48, 160  # of a new network; a saved one has its own


OUTPUTS = 2 + len(RELATIONS)  # bridging, coreference, and each relation


def shapes(
    vector: int, unary: int, pair: int, outputs: int = OUTPUTS
) -> dict[str, tuple[int, ...]]:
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


def _unchanged(x: Array) -> Array:
    return x


def project(
    w: Weights, vectors: Array, unary: Array, drop: Callable[[Array], Array] = _unchanged
) -> tuple[Array, Array]:
    """Each markable as an anaphor and as an antecedent."""
    hidden = drop((vectors @ w["vector"] + unary @ w["unary"] + w["hidden_bias"]).clip(min=0))
    return hidden @ w["anaphor"] + w["anaphor_bias"], hidden @ w["antecedent"]


class Scores(NamedTuple):
    """Logits, against 0 for "new"."""

    elsewhere: Array  # markables x 1
    bridging: Array  # markables x candidates
    coreference: Array
    relations: Array  # markables x candidates x relations


def pair_outputs(w: Weights, anaphors: Array, candidates: Array, pairs: Array) -> Array:
    """Logits for pairs. The three arrays are alike in all but their last axis, or broadcast so."""
    a, cut, shared = anaphors, len(w["product"]), candidates.shape[-1]
    product = a[..., :cut] * candidates[..., :cut]
    hidden = a[..., cut:shared] + candidates[..., cut:]
    hidden = (hidden + product @ w["product"] + pairs @ w["pair"]).clip(min=0)
    return hidden @ w["output"] + product @ w["direct"] + a[..., shared:-1]


def score(w: Weights, anaphors: Array, candidates: Array, pairs: Array) -> Scores:
    out = pair_outputs(w, anaphors[:, None], candidates, pairs)
    return Scores(anaphors[:, -1:], out[..., 0], out[..., 1], out[..., 2:])
