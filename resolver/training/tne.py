"""Read TNE (Elazar et al. 2022): every relation between two noun phrases of a text."""

import json
from collections import defaultdict
from itertools import islice
from pathlib import Path
from typing import Any

from kg.support.files import read_text
from resolver.analysis.document import Analysis, Document
from resolver.systems.hybrid.relations import CLASSES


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


def read_tne(path: Path, most: int | None = None) -> list[Annotation]:
    lines = (line for line in read_text(path).split("\n") if line.strip())
    return [Annotation(json.loads(line)) for line in islice(lines, most)]
