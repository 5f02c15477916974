"""Read what a language's recipe names, for its bundled judges to learn from."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from kg.languages.base import GOLD, Recipe
from kg.store import Store
from resolver.formats.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.pipeline.batches import Pipeline
from resolver.training.examples import Labelled
from resolver.training.hybrid import features_of, labelled
from resolver.training.model_labels import read_passages
from resolver.training.passages import TEXTS, labelled_prose


class Sources:
    """`folder` is laid out as docs/hybrid.md says."""

    def __init__(
        self, folder: Path, code: str, recipe: Recipe, pipeline: Pipeline, store: Store
    ) -> None:
        self.folder, self.code, self.recipe = folder, code, recipe
        self.texts = folder / TEXTS
        self.pipeline, self.store = pipeline.for_evaluation(), store

    @cached_property
    def gold(self) -> list[Labelled]:
        return self._annotated([self.recipe.gold])

    @cached_property
    def model_labelled(self) -> list[Labelled]:
        labelled_passages = read_passages(self.folder, self.code)
        documents = (passage.document for passage in labelled_passages)
        each_features = features_of(self.pipeline, self.store, documents)
        return [
            passage.labelled(features)
            for passage, features in zip(labelled_passages, each_features, strict=True)
        ]

    def documents(self, kinds: Sequence[str]) -> list[Labelled]:
        return [d for kind in kinds for d in (self.gold if kind == GOLD else self.model_labelled)]

    def dev(self) -> list[list[Labelled]]:
        """The corpora on which confidence and threshold are set."""
        corpora = [self._annotated(self.recipe.dev)]
        if self.recipe.labelled_prose:
            prose = labelled_prose(self.texts, self.code)
            corpora.append(labelled(self.pipeline, self.store, prose))
        return corpora

    def _annotated(self, names: Iterable[str]) -> list[Labelled]:
        corpus = read_gold([self.folder / name for name in names], Reader())
        return labelled(self.pipeline, self.store, corpus)


def labels_key(documents: Iterable[Labelled]) -> str:
    """Changes with the texts, with their labels, and with what the rules propose in them."""
    digest = hashlib.sha256()
    for document in documents:
        picks = [(pick.rule, pick.anaphor, pick.antecedent) for pick in document.features.proposals]
        digest.update(repr((document.text, sorted(picks))).encode())
        for labels in (document.classes, document.relations, document.anaphoricity):
            digest.update(b"" if labels is None else labels.tobytes())
    return digest.hexdigest()
