"""Rebuild a bundled judge, by the recipe in its language's folder.

    python -m resolver.training.bundled DATA --lang CODE --size SIZE -o FILE

docs/hybrid.md gives the method, and says what DATA must hold. Parses, the encoders' output and
each network are cached, so an interrupted run resumes.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

from kg.cli import common
from kg.languages import LANGUAGES, language
from kg.languages.base import GOLD, MODEL_LABELS, Stage
from kg.outputs import Protected
from kg.support.errors import InputError
from resolver.pipeline.building import build_pipeline, opened
from resolver.registry import DEFAULT_SIZE, HYBRID, SIZES
from resolver.systems.hybrid.decoding import Probabilities, blended
from resolver.systems.hybrid.judge import Judge, Tensors
from resolver.systems.hybrid.panel import MULTILINGUAL
from resolver.training.caching import cached_network, maker_key, network_key
from resolver.training.calibrating import Predicted, average_precision, calibrate, figures
from resolver.training.examples import LAYERS, ExampleMaker, JudgeExample, Labelled
from resolver.training.fitting import Hyperparameters, fit
from resolver.training.mention_types import ON_TYPES, fit_types, type_targets
from resolver.training.sources import Sources, labels_key
from resolver.training.tuning import tune

ON_MODEL_LABELS = Hyperparameters(
    epochs=6, decay=0.2, input_dropout=0.4, hidden_dropout=0.3, sample=0.35
)
# The more text a stage has, the less a network needs holding back.
FIRST_STAGES: dict[Stage, Hyperparameters] = {
    (GOLD,): Hyperparameters(),
    (MODEL_LABELS,): ON_MODEL_LABELS,
    (GOLD, MODEL_LABELS): replace(ON_MODEL_LABELS, epochs=5, decay=0.15),
}
LATER_STAGE = Hyperparameters(epochs=5, rate=2e-3)
PREPARING = Hyperparameters(epochs=1, decay=0.05, input_dropout=0.1, hidden_dropout=0.1, sample=0.3)
TUNING = Hyperparameters(epochs=3, rate=1.5e-3, decay=0.02, hidden_dropout=0.1, encoder_rate=2e-4)


class Ensemble(NamedTuple):
    """Networks on one encoder."""

    maker: ExampleMaker
    networks: Sequence[Tensors]


class JudgeBuilder:
    """Follows one language's recipe."""

    def __init__(self, sources: Sources) -> None:
        self.sources, self.recipes = sources, sources.recipe.judges
        self.maker, self.examples = cache(self._maker), cache(self._examples)

    def judge(self, size: str) -> tuple[Judge, list[dict[str, Any]]]:
        """Calibrated, and with its figures on each dev corpus."""
        ensemble, partner = self._ensemble(size), self.recipes[size].partner
        panel = [ensemble, self._ensemble(partner)] if partner else [ensemble]
        card = replace(ensemble.maker.judge.card, partner=partner)
        members, types = list(ensemble.networks), self._types(ensemble.maker)
        judge = replace(ensemble.maker.judge, card=card, members=members, types=types)
        corpora = [_predicted(panel, corpus) for corpus in self.sources.dev()]
        calibrate(judge, *corpora)
        return judge, [
            figures(judge, corpus) | {"average_precision": average_precision(judge, corpus)}
            for corpus in corpora
        ]

    def _maker(self, size: str) -> ExampleMaker:
        provider = language(self.sources.code)
        if size == MULTILINGUAL:
            encoder, layers = provider.multilingual_encoders[DEFAULT_SIZE], LAYERS[DEFAULT_SIZE]
        else:
            encoder, layers = provider.encoders[size], LAYERS[size]
        training = self.sources.gold if self.sources.recipe.gold else self.sources.model_labelled
        return ExampleMaker.for_new_judge(encoder, layers, training)

    def _examples(self, size: str, kind: str) -> list[JudgeExample]:
        return self.maker(size).examples(self.sources.documents([kind]))

    def _ensemble(self, size: str) -> Ensemble:
        """The networks that go into the file of this size."""
        recipe = self.recipes[size]
        if recipe.student_of:
            return self._student(size, self._ensemble(recipe.student_of))
        # Networks that go through the same stages differ in their seed.
        networks = [
            self._network(size, stages, seed=recipe.networks[:at].count(stages))
            for at, stages in enumerate(recipe.networks)
        ]
        return Ensemble(self.maker(size), networks)

    def _network(self, size: str, stages: Sequence[Stage], seed: int) -> Tensors:
        *earlier, stage = stages
        start = self._network(size, earlier, seed) if earlier else None
        hyperparameters = LATER_STAGE if earlier else FIRST_STAGES[stage]

        def train() -> Tensors:
            examples = [example for kind in stage for example in self.examples(size, kind)]
            return fit(examples, seed, hyperparameters, start)

        labels = labels_key(self.sources.documents(stage))
        return cached_network(
            self.maker(size), (labels, hyperparameters, network_key(start), seed), train
        )

    def _student(self, size: str, teacher: Ensemble) -> Ensemble:
        maker, documents = self.maker(size), self.sources.documents([GOLD, MODEL_LABELS])
        lessons = (
            labels_key(documents),
            maker_key(teacher.maker),
            *map(network_key, teacher.networks),
        )
        examples = cache(
            lambda: maker.examples([each.taught(_opinion([teacher], each)) for each in documents])
        )
        start = cached_network(maker, (lessons, PREPARING), lambda: fit(examples(), 0, PREPARING))
        tensors = cached_network(
            maker,
            (lessons, TUNING, network_key(start)),
            lambda: tune(maker, examples(), start, TUNING),
        )
        tuned = maker.with_tuned(tensors, documents[0].text)
        return Ensemble(tuned, tuned.judge.members)

    def _types(self, maker: ExampleMaker) -> Tensors:
        """Only people's labels have them."""
        if not self.sources.recipe.gold:
            return {}
        gold = self.sources.gold
        types = hashlib.sha256(np.concatenate(list(map(type_targets, gold))).tobytes()).hexdigest()
        return cached_network(
            maker,
            (labels_key(gold), types, ON_TYPES),
            lambda: fit_types(maker.examples(gold), ON_TYPES),
        )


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
@click.option("--size", type=click.Choice([*SIZES, MULTILINGUAL]), default=DEFAULT_SIZE)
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
