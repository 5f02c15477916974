"""Read TNE (Elazar et al. 2022): every relation between two noun phrases of a text."""

import json
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from kg.support.files import read_text
from resolver.analysis.document import Analysis, Document
from resolver.systems.hybrid.features import Features
from resolver.systems.hybrid.relations import CLASSES
from resolver.training.examples import NEW, Labelled


class Annotation:
    """A document's relations, between its entities."""

    def __init__(self, item: dict[str, Any]) -> None:
        self.document = Document(item["id"], item["text"], "en")
        phrases = item["nps"].values() if isinstance(item["nps"], dict) else item["nps"]
        self.phrases = {p["id"]: range(p["first_char"], p["last_char"]) for p in phrases}
        self.entity = {id_: id_ for id_ in self.phrases}
        self.entity |= {member: own["id"] for own in item["coref"] for member in own["members"]}
        self.labels: dict[tuple[str, str], set[int]] = defaultdict(set)
        for r in item["np_relations"]:
            name = r["preposition"].replace("member(s) of", "member of")
            if name in CLASSES:
                self.labels[self.entity[r["anchor"]], self.entity[r["complement"]]].add(
                    CLASSES.index(name)
                )

    def entities(self, analysis: Analysis) -> list[str | None]:
        """For each markable, the entity of the phrase that holds its head."""
        at = {offset: self.entity[id_] for id_, span in self.phrases.items() for offset in span}
        return [at.get(m.head_start) for m in analysis.markables]

    def as_bridging(self, features: Features) -> Labelled:
        """A first mention bridges, in equal shares, to all before it that it is related to."""
        entities, candidates = self.entities(features.analysis), features.candidates
        width = candidates.shape[1]
        shares = np.zeros((len(entities), 2 + 2 * width), np.float16)
        for row, own in enumerate(entities):
            if own is None:  # TNE says nothing of pronouns
                continue
            others = [entities[c] if c >= 0 else None for c in candidates[row].tolist()]
            if own in others:
                shares[row, 2 + width :] = [other == own for other in others]
            else:
                shares[row, 2 : 2 + width] = [(own, other) in self.labels for other in others]
            shares[row, NEW] = not shares[row].any()
            shares[row] /= shares[row].sum()
        return Labelled(features, shares, np.full(len(entities), -1))


def read_tne(path: Path, most: int | None = None) -> list[Annotation]:
    lines = (line for line in read_text(path).split("\n") if line.strip())
    return [Annotation(json.loads(line)) for line in islice(lines, most)]
