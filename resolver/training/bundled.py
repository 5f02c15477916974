"""Rebuild a bundled judge, by the recipe in its language's folder.

    python -m resolver.training.bundled DATA --lang CODE --size SIZE -o FILE

docs/hybrid.md gives the method, and says what DATA must hold. Parses, the encoders' output and
each network are cached, so an interrupted run resumes.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import click

from kg.cli import common
from kg.languages import LANGUAGES, language
from kg.languages.base import JudgeRecipe
from kg.outputs import Protected
from kg.support.errors import InputError
from resolver.pipeline.building import build_pipeline, opened
from resolver.registry import DEFAULT_SIZE, HYBRID, SIZES
from resolver.systems.hybrid.decoding import Probabilities, blended
from resolver.systems.hybrid.judge import Judge, Tensors
from resolver.training.caching import cached_network, maker_key, network_key
from resolver.training.calibrating import Predicted, average_precision, calibrate, figures
from resolver.training.examples import LAYERS, ExampleMaker, Labelled
from resolver.training.fitting import Hyperparameters, fit
from resolver.training.sources import Sources
from resolver.training.teaching import taught
from resolver.training.tuning import tune

WARMING = Hyperparameters(epochs=2, decay=0.1, input_dropout=0.3, hidden_dropout=0.2, sample=0.25)
ON_GOLD = Hyperparameters(epochs=8)
ON_MODEL_LABELS = Hyperparameters(
    epochs=6, decay=0.2, input_dropout=0.4, hidden_dropout=0.3, sample=0.35
)
STUDYING = Hyperparameters(epochs=6, decay=0.15, input_dropout=0.35, hidden_dropout=0.3, sample=0.3)
PREPARING = replace(STUDYING, epochs=1, decay=0.05, input_dropout=0.1, hidden_dropout=0.1)
TUNING = Hyperparameters(epochs=2, rate=1.5e-3, decay=0.02, hidden_dropout=0.1, encoder_rate=2e-4)


class Ensemble(NamedTuple):
    """Networks on one encoder."""

    maker: ExampleMaker
    networks: Sequence[Tensors]


class Material(NamedTuple):
    """What a network learns from. It is read only if the network is not in the cache."""

    key: object  # changes whenever the documents might
    read: Callable[[], Sequence[Labelled]]


class JudgeBuilder:
    """Follows one language's recipe."""

    def __init__(self, sources: Sources) -> None:
        self.sources, self.recipes = sources, sources.recipe.judges
        self.maker = cache(self._maker)

    def judge(self, size: str) -> tuple[Judge, list[dict[str, Any]]]:
        """Calibrated, and with its figures on each dev corpus."""
        ensemble, partner = self._ensemble(size), self.recipes[size].partner
        panel = [ensemble, self._ensemble(partner)] if partner else [ensemble]
        card = replace(ensemble.maker.judge.card, partner=partner)
        judge = replace(ensemble.maker.judge, card=card, members=list(ensemble.networks))
        corpora = [_predicted(panel, corpus) for corpus in self.sources.dev()]
        calibrate(judge, *corpora)
        return judge, [
            figures(judge, corpus) | {"average_precision": average_precision(judge, corpus)}
            for corpus in corpora
        ]

    def _maker(self, size: str) -> ExampleMaker:
        encoder = language(self.sources.code).encoders[size]
        training = self.sources.gold if self.sources.recipe.gold else self.sources.model_labelled
        return ExampleMaker.for_new_judge(encoder, LAYERS[size], training)

    def _ensemble(self, size: str) -> Ensemble:
        """The networks that go into the file of this size."""
        recipe = self.recipes[size]
        if recipe.distilled_from:
            return self._distilled(size)
        networks = []
        if count := recipe.on_model_labels:
            labels = Material(self.sources.model_labelled_key, lambda: self.sources.model_labelled)
            networks += _train(self.maker(size), labels, ON_MODEL_LABELS, None, count)
        if recipe.taught_by:
            lessons = self._lessons([self._teachers(other) for other in recipe.taught_by], recipe)
            networks += _train(self.maker(size), lessons, STUDYING, self._start(size))
        if recipe.keeps_teachers:
            networks += self._teachers(size).networks
        return Ensemble(self.maker(size), networks)

    def _start(self, size: str) -> Tensors | None:
        """A network that has learned from the warming corpus, or None for random weights."""
        if not self.recipes[size].is_warmed:
            return None
        material = Material(self.sources.warming_key(), self.sources.warming)
        [network] = _train(self.maker(size), material, WARMING, None)
        return network

    def _teachers(self, size: str) -> Ensemble:
        """Networks that have learned from people's labels alone."""
        maker, count = self.maker(size), self.recipes[size].teachers
        gold = Material(self.sources.gold_key, lambda: self.sources.gold)
        return Ensemble(maker, _train(maker, gold, ON_GOLD, self._start(size), count))

    def _lessons(self, teachers: Sequence[Ensemble], recipe: JudgeRecipe) -> Material:
        """The gold, and raw text with the teachers' soft labels."""
        sources, times = self.sources, recipe.times_the_passages

        def read() -> list[Labelled]:
            raw = [taught(passage, _opinion(teachers, passage)) for passage in sources.raw(times)]
            return [*sources.gold, *raw]

        teacher_keys = [
            (maker_key(maker), *map(network_key, networks)) for maker, networks in teachers
        ]
        return Material((sources.gold_key, sources.raw_key(times), teacher_keys), read)

    def _distilled(self, size: str) -> Ensemble:
        """A student of a bundled judge, whose encoder learns too."""
        recipe, maker = self.recipes[size], self.maker(size)
        teacher, its_encoder = self.sources.bundled_judge(recipe.distilled_from)
        teachers = [Ensemble(ExampleMaker(teacher, its_encoder), teacher.members)]
        lessons = self._lessons(teachers, recipe)
        examples = cache(lambda: maker.examples(lessons.read()))
        start = cached_network(
            maker, (lessons.key, PREPARING), lambda: fit(examples(), 0, PREPARING)
        )
        tensors = cached_network(
            maker,
            (lessons.key, TUNING, network_key(start)),
            lambda: tune(maker, examples(), start, TUNING),
        )
        tuned = maker.with_tuned(tensors, self.sources.gold[0].text)
        return Ensemble(tuned, tuned.judge.members)


def _train(
    maker: ExampleMaker,
    material: Material,
    hyperparameters: Hyperparameters,
    start: Tensors | None,
    count: int = 1,
) -> list[Tensors]:
    """So many networks, which differ in their seed."""
    examples = cache(lambda: maker.examples(material.read()))

    def network(seed: int) -> Tensors:
        ingredients = (material.key, hyperparameters, network_key(start), seed)
        return cached_network(
            maker, ingredients, lambda: fit(examples(), seed, hyperparameters, start)
        )

    return [network(seed) for seed in range(count)]


def _opinion(panel: Sequence[Ensemble], document: Labelled) -> Probabilities:
    return blended([maker.example(document).probabilities(networks) for maker, networks in panel])


def _predicted(panel: Sequence[Ensemble], corpus: Sequence[Labelled]) -> list[Predicted]:
    return [
        Predicted(document.gold, document.features, _opinion(panel, document))
        for document in corpus
        if document.gold
    ]


@click.command(help=__doc__)
@click.argument("data", type=common.PATH)
@click.option("--lang", type=click.Choice(LANGUAGES), required=True)
@click.option("--size", type=click.Choice(SIZES), default=DEFAULT_SIZE)
@click.option("-o", "--output", type=common.PATH, required=True)
@common.db_option
def main(data: Path, lang: str, size: str, output: Path, db: str | None) -> None:
    Protected(db, [data]).check(output)
    recipe = language(lang).recipe
    if not recipe or size not in recipe.judges:
        raise InputError(f"{language(lang).english_name} has no recipe for a {size} judge.")
    pipeline = build_pipeline(system=HYBRID.name)
    with opened(pipeline, db) as store:
        judge, scores = JudgeBuilder(Sources(data, lang, recipe, pipeline, store)).judge(size)
    judge.write(output)
    click.echo(json.dumps(scores))


if __name__ == "__main__":
    common.main(main)
