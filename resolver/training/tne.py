"""Read the prepositions between noun phrases: TNE's (Elazar et al. 2022), or a model's."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from kg.languages import language_of
from kg.support.errors import InputError
from kg.support.files import read_text
from resolver.analysis.document import Analysis, Document
from resolver.systems.hybrid.prepositions import CLASSES
from resolver.training.model_labels import read_passages
from resolver.training.passages import TEXTS, is_the_text, labelled_prose


@dataclass(frozen=True)
class Annotation:
    """A document, with the prepositions between its entities."""

    document: Document
    entity_at: dict[int, str]  # by the offset at which a markable's head may start
    # For each ordered pair of entities, its prepositions as indices into `CLASSES`.
    labels: dict[tuple[str, str], set[int]]

    def entities(self, analysis: Analysis) -> list[str | None]:
        """For each markable, the entity of the phrase that holds its head."""
        return [self.entity_at.get(markable.head_start) for markable in analysis.markables]


def read_tne(path: Path, most: int | None = None) -> list[Annotation]:
    return list(map(_of_tne, islice(_items(path), most)))


def _items(path: Path) -> Iterator[dict[str, Any]]:
    return (json.loads(line) for line in read_text(path).split("\n") if line.strip())


def _of_tne(item: dict[str, Any]) -> Annotation:
    phrases = item["nps"].values() if isinstance(item["nps"], dict) else item["nps"]
    entity = {phrase["id"]: phrase["id"] for phrase in phrases}
    for cluster in item["coref"]:
        entity |= dict.fromkeys(cluster["members"], cluster["id"])
    labels = defaultdict(set)
    for pair in item["np_relations"]:
        preposition = pair["preposition"].replace("member(s) of", "member of")
        if preposition in CLASSES:
            labels[entity[pair["anchor"]], entity[pair["complement"]]].add(
                CLASSES.index(preposition)
            )
    entity_at = {
        offset: entity[phrase["id"]]
        for phrase in phrases
        for offset in range(phrase["first_char"], phrase["last_char"])
    }
    return Annotation(
        Document(item["id"], item["text"], language_of("tne")), entity_at, dict(labels)
    )


def read_model_facts(path: Path, folder: Path, code: str, split: str) -> list[Annotation]:
    """A line names a passage of the language's recipe. Its entities are the offsets of heads."""
    texts = {passage.document.id: passage.document.text for passage in read_passages(folder, code)}
    texts |= {gold.document.id: gold.document.text for gold in labelled_prose(folder / TEXTS, code)}
    annotations = []
    for item in (item for item in _items(path) if item["split"] == split):
        text = texts.get(item["id"], "")
        if not is_the_text(text, item["sha256"]):
            raise InputError(f"{path}: {item['id']} is not the passage that was labelled")
        entity_at = {head: str(at) for at, heads in enumerate(item["entities"]) for head in heads}
        labels = {
            (str(subject), str(object_)): {CLASSES.index(preposition)}
            for subject, preposition, object_ in item["facts"]
        }
        annotations.append(Annotation(Document(item["id"], text, code), entity_at, labels))
    return annotations
