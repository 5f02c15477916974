"""Passages that a language model labelled: links with a probability, and perhaps entities.

A file of them is JSON Lines. A line has its `text`, or names the `lines` of a raw corpus. A line
whose `id` came before, in the same file or an earlier one, adds its labels to that passage.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kg.languages import language
from kg.rules.files import RELATIONS
from kg.support.errors import InputError
from kg.support.files import read_text
from resolver.analysis.document import Analysis, Document
from resolver.systems.hybrid.classes import (
    ELSEWHERE,
    NEW,
    NO_RELATION,
    bridging_columns,
    class_count,
    coreference_columns,
)
from resolver.systems.hybrid.features import Features
from resolver.systems.llm.answers import ModelLink
from resolver.training.examples import Labelled
from resolver.training.passages import TEXTS, excerpt, is_the_text

Span = dict[str, int]  # with `start`, `end` and `head_start`


class PlacedLabels(NamedTuple):
    """A passage's labels on today's markables."""

    links: dict[int, ModelLink]  # by anaphor
    entities: list[int]  # for each markable, the first of its entity

    def is_right(self, anaphor: int, antecedent: int) -> bool:
        link = self.links.get(anaphor)
        return link is not None and self.entities[link.antecedent] == self.entities[antecedent]


@dataclass(frozen=True)
class Passage:
    document: Document
    genre: str
    links: Sequence[dict[str, Any]]
    entities: Sequence[Sequence[Span]] | None  # None where coreference is not labelled

    def placed(self, analysis: Analysis) -> PlacedLabels:
        """A label stays on its span or, if the markables have changed since, on its head."""
        markables = analysis.markables
        by_span = {(m.start_char, m.end_char): m.position for m in markables}
        by_head = {m.head_start: m.position for m in markables if not m.coordinated}

        def position(span: Span) -> int | None:
            return by_span.get((span["start"], span["end"]), by_head.get(span["head_start"]))

        entities = list(range(len(markables)))
        for spans in self.entities or ():
            mentions = [at for at in map(position, spans) if at is not None]
            for mention in mentions:
                entities[mention] = min(mentions)
        links = {}
        for link in self.links:
            anaphor, antecedent = position(link["anaphor"]), position(link["antecedent"])
            if anaphor is not None and antecedent is not None and antecedent < anaphor:
                links[anaphor] = ModelLink(
                    anaphor, antecedent, link["probability"], link["relation"]
                )
        return PlacedLabels(links, entities)

    def labelled(self, features: Features) -> Labelled:
        placed, candidates = self.placed(features.analysis), features.candidates
        count, width = candidates.shape
        entities = np.array(placed.entities)
        their_entities = np.where(candidates >= 0, entities[candidates], -1)
        classes = np.zeros((count, class_count(width)), dtype=bool)
        classes[:, coreference_columns(width)] = their_entities == entities[:, None]
        classes[:, NEW] = ~classes.any(axis=1)
        if self.entities is None:
            classes[:, coreference_columns(width)] = candidates >= 0
        relations, anaphoricity = np.full(count, NO_RELATION), np.zeros(count, np.float32)
        for anaphor, antecedent, probability, relation, _ in placed.links.values():
            is_antecedent = their_entities[anaphor] == entities[antecedent]
            classes[anaphor, bridging_columns(width)] = is_antecedent
            classes[anaphor, ELSEWHERE] = not is_antecedent.any()
            relations[anaphor], anaphoricity[anaphor] = RELATIONS.index(relation), probability
        return Labelled(features, classes, relations, anaphoricity=anaphoricity)


def read_passages(folder: Path, code: str) -> list[Passage]:
    """Those of a language's recipe. `folder` is that of the training data."""
    recipe, texts = language(code).recipe, folder / TEXTS
    items: dict[str, dict[str, Any]] = {}
    for name, factor in recipe.model_labels.items() if recipe else ():
        path = folder / name
        for line in filter(None, read_text(path).split("\n")):
            added = json.loads(line)
            for link in added.get("links", ()):
                link["probability"] = min(factor * link["probability"], 1)
            item = items[added["id"]] = items.get(added["id"], {}) | added
            if "corpus" in added:
                item["text"] = excerpt(texts, added)
            elif "sha256" in added and not is_the_text(item.get("text", ""), added["sha256"]):
                raise InputError(f"{path}: {added['id']} is not the passage that was labelled")
    return [
        Passage(
            Document(id_, item["text"], code), item["genre"], item["links"], item.get("entities")
        )
        for id_, item in items.items()
    ]
