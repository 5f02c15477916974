"""Read what a language's recipe names, for its bundled judges to learn from."""

import hashlib
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from kg.languages.base import Recipe
from kg.store import Store
from kg.support.stamps import file_digest
from resolver.analysis.document import Document
from resolver.evaluation.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.formats.record import Record
from resolver.pipeline.batches import Pipeline
from resolver.pipeline.gathering import try_out
from resolver.systems.hybrid.features import Features
from resolver.systems.hybrid.panel import Member, Models
from resolver.systems.hybrid.system import Hybrid
from resolver.training.deletion import deletion_labels, with_deletions
from resolver.training.examples import Labelled
from resolver.training.hybrid import labelled
from resolver.training.model_labels import read_passages
from resolver.training.passages import TEXTS, corpus_file, labelled_prose, passages
from resolver.training.tne import read_tne


class Sources:
    """`folder` is laid out as docs/hybrid.md says. Each key changes with what it is named for."""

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
    def gold_key(self) -> str:
        return _key(self.gold)

    @cached_property
    def model_labelled(self) -> list[Labelled]:
        labelled_passages = read_passages(self.folder, self.code)
        each_features = self._features(passage.document for passage in labelled_passages)
        return [
            passage.labelled(features)
            for passage, features in zip(labelled_passages, each_features, strict=True)
        ]

    @cached_property
    def model_labelled_key(self) -> str:
        return _key(self.model_labelled)

    def dev(self) -> list[list[Labelled]]:
        """The corpora on which confidence and threshold are set."""
        corpora = [self._annotated(self.recipe.dev)]
        if self.recipe.labelled_prose:
            prose = labelled_prose(self.texts, self.code)
            corpora.append(labelled(self.pipeline, self.store, prose))
        return corpora

    def warming(self) -> list[Labelled]:
        path = self.folder / self.recipe.warming_corpus
        annotations = read_tne(path, self.recipe.warming_documents)
        each_features = self._features(annotation.document for annotation in annotations)
        return [
            annotation.as_bridging(features)
            for annotation, features in zip(annotations, each_features, strict=True)
        ]

    def warming_key(self) -> object:
        return file_digest(self.folder / self.recipe.warming_corpus), self.recipe.warming_documents

    def raw(self, times: int) -> list[Labelled]:
        """So many times the recipe's passages, with the links that deleting an owner makes."""
        counts = {name: times * count for name, count in self.recipe.passages.items()}
        records = map(Record, passages(self.texts, counts, self.code))
        analysed = self.pipeline.analysed(self.store, records)
        edited = [with_deletions(analysis) for _, analysis in analysed]
        each_features = self._features(document for document, _ in edited)
        return [
            deletion_labels(features, deletions)
            for features, (_, deletions) in zip(each_features, edited, strict=True)
            if features.analysis.markables
        ]

    def raw_key(self, times: int) -> object:
        prose = self.recipe.labelled_prose  # it decides which passages are left out
        corpora = [
            (name, times * count, file_digest(corpus_file(self.texts, name)))
            for name, count in self.recipe.passages.items()
        ]
        return corpora, prose and file_digest(prose)

    def bundled_judge(self, size: str) -> Member:
        return Models(self.pipeline.settings.but(size=size)).judge(self.code)

    def _annotated(self, names: Iterable[str]) -> list[Labelled]:
        corpus = read_gold([self.folder / name for name in names], Reader())
        return labelled(self.pipeline, self.store, corpus)

    def _features(self, documents: Iterable[Document]) -> list[Features]:
        system = self.pipeline.system
        assert isinstance(system, Hybrid)
        analysed = self.pipeline.analysed(self.store, map(Record, documents))
        return [draft.features for _, draft in try_out(self.store, system.gather, analysed)]


def _key(documents: Iterable[Labelled]) -> str:
    """Changes with the texts, with their labels, and with what the rules propose in them."""
    digest = hashlib.sha256()
    for document in documents:
        picks = [(pick.rule, pick.anaphor, pick.antecedent) for pick in document.features.proposals]
        digest.update(repr((document.text, sorted(picks))).encode())
        for labels in (document.classes, document.relations, document.anaphoricity):
            digest.update(b"" if labels is None else labels.tobytes())
    return digest.hexdigest()
