"""MUC, B³ and CEAF-e, and their mean, the CoNLL score. Singletons are left out."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from resolver.evaluation.statistics import p_value
from resolver.formats.alignment import Alignment
from resolver.results import Entity

METRICS = ("muc", "b3", "ceafe")
Cluster = set[Hashable]


def counts(alignment: Alignment, entities: Sequence[Entity]) -> np.ndarray:
    """For each metric: recall's numerator and denominator, then precision's."""
    groups: dict[Hashable, Cluster] = defaultdict(set)
    for mention, first in alignment.entity.items():
        groups[first].add(mention)
    key = [cluster for cluster in groups.values() if len(cluster) > 1]
    response = _response(alignment, entities)
    places = {mention: at for at, cluster in enumerate(response) for mention in cluster}
    shared = Counter(
        (k, places[m]) for k, cluster in enumerate(key) for m in cluster if m in places
    )
    joins = sum(n - 1 for n in shared.values())
    b3_recall = sum(n * n / len(key[k]) for (k, _), n in shared.items())
    b3_precision = sum(n * n / len(response[r]) for (_, r), n in shared.items())
    best = _best_pairing(
        {(k, r): 2 * n / (len(key[k]) + len(response[r])) for (k, r), n in shared.items()}
    )
    keys, responses = sum(map(len, key)), sum(map(len, response))
    return np.array(
        [
            [joins, keys - len(key), joins, responses - len(response)],
            [b3_recall, keys, b3_precision, responses],
            [best, len(key), best, len(response)],
        ],
        dtype=float,
    )


def _response(alignment: Alignment, entities: Sequence[Entity]) -> list[Cluster]:
    """A span stands for a gold mention as in links. A second span for that mention is wrong."""
    clusters, used = [], set()
    for entity in (entity for entity in entities if len(entity.mentions) > 1):
        cluster: Cluster = set()
        for span in entity.mentions:
            mention = alignment.mention(span.start, span.end, span.head_start)
            cluster.add(span if mention is None or mention in used else mention)
            used.add(mention)
        clusters.append(cluster)
    return clusters


def _best_pairing(similarities: dict[tuple[int, int], float]) -> float:
    import networkx

    graph = networkx.Graph()
    graph.add_weighted_edges_from((k, -1 - r, value) for (k, r), value in similarities.items())
    parts = (graph.subgraph(part) for part in networkx.connected_components(graph))
    pairs = (pair for part in parts for pair in networkx.max_weight_matching(part))
    return float(sum(graph.edges[pair]["weight"] for pair in pairs))


def summary(documents: Iterable[np.ndarray]) -> dict[str, Any] | None:
    """None if the gold has no coreference."""
    totals = sum(documents, np.zeros((len(METRICS), 4)))
    if not totals[0, 1]:
        return None
    result: dict[str, Any] = {}
    for name, (recalled, wanted, right, given) in zip(METRICS, totals.tolist(), strict=True):
        p, r = right / max(given, 1), recalled / max(wanted, 1)
        values = {"p": p, "r": r, "f1": 2 * p * r / (p + r) if p + r else 0.0}
        result[name] = {key: round(100 * value, 1) for key, value in values.items()}
    return result | {"conll": round(sum(result[name]["f1"] for name in METRICS) / 3, 1)}


def compared(ours: Sequence[np.ndarray], theirs: Sequence[np.ndarray]) -> dict[str, Any] | None:
    """The summary of their counts, and how likely so large a difference in the mean is."""

    def conll(totals: np.ndarray) -> np.ndarray:
        recalled, wanted, right, given = totals.reshape(len(totals), len(METRICS), 4).T
        p, r = right / np.maximum(given, 1), recalled / np.maximum(wanted, 1)
        return np.asarray((200 * p * r / np.maximum(p + r, 1e-12)).mean(axis=0))

    if not (scores := summary(theirs)):
        return None
    one, other = (np.array(side).reshape(len(side), -1) for side in (ours, theirs))
    return scores | {"p_value": p_value(one, other, conll)}
