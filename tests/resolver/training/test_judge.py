"""Training a judge, on the small encoder."""

import shutil
from typing import NamedTuple

import numpy as np
import pytest
from everyday import EVERYDAY, write_gold
from support import HOUSE, need, need_encoder

from bridgegraph import InputError, Resolver, evaluate, train
from kg.languages import language
from resolver.formats.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.pipeline.building import build_pipeline, opened
from resolver.systems.bundled import bundled_weights
from resolver.systems.hybrid.classes import bridging_columns
from resolver.systems.hybrid.decoding import Probabilities
from resolver.systems.hybrid.judge import read_judge
from resolver.training.examples import LAYERS, ExampleMaker, Labelled


@pytest.fixture
def gold(tmp_path):
    need("torch")
    need_encoder(language("en").encoders["small"])
    return write_gold(tmp_path / "gold.jsonl", EVERYDAY["en"])


class NewJudge(NamedTuple):
    crossed: dict  # the figures of cross-validation
    seen: dict  # those of the finished judge on the documents that it was trained on
    leaked: list  # documents that cross-validation judged with a network that had seen them
    judged: int


@pytest.fixture(scope="module")
def new_judge(template, tmp_path_factory):
    need("torch")
    need_encoder(language("en").encoders["small"])
    from resolver.training import fitting, hybrid

    folder = tmp_path_factory.mktemp("judge")
    gold, db = write_gold(folder / "gold.jsonl", EVERYDAY["en"]), shutil.copy(template, folder)
    trained_on, judged_by = {}, {}
    fit, predicted = fitting.fit, hybrid.predicted

    def watched_fit(examples, *more):
        weights = fit(examples, *more)
        trained_on[id(weights)] = {example.labels.gold.document.id for example in examples}
        return weights

    def watched_predicted(members, examples):
        judged_by.update({example.labels.gold.document.id: id(members[0]) for example in examples})
        return predicted(members, examples)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "fit", watched_fit)
        patch.setattr(hybrid, "predicted", watched_predicted)
        crossed = train(gold, folder / "w", size="small", folds=3, db=db)
    seen = evaluate(gold, system="hybrid", weights=folder / "w", db=db)
    leaked = [name for name, network in judged_by.items() if name in trained_on[network]]
    return NewJudge(crossed, seen, leaked, len(judged_by))


def test_a_new_judge_learns_its_corpus_and_is_scored_on_what_it_did_not_see(new_judge):
    assert (new_judge.crossed["folds"], new_judge.judged) == (3, len(EVERYDAY["en"]))
    assert not new_judge.leaked
    assert new_judge.seen["resolution"]["f1"] >= 75


def test_a_new_judge_does_as_well_on_its_corpus_as_in_cross_validation(new_judge):
    assert new_judge.seen["resolution"]["f1"] >= max(new_judge.crossed["resolution"]["f1"], 70)


@pytest.mark.parametrize("adapt", ["continue", "recalibrate"])
def test_the_bundled_judge_is_adapted(adapt, gold, embedded, tmp_path):
    train(gold, tmp_path / "w", size="small", adapt=adapt, folds=2, db=embedded)
    old, new = map(read_judge, (bundled_weights("hybrid", "en", "small"), tmp_path / "w"))
    assert new.card.calibration != old.card.calibration
    before, after = (judge.members[0]["vector"].ravel() for judge in (old, new))
    assert np.array_equal(before, after) == (adapt == "recalibrate")
    assert np.corrcoef(before, after)[0, 1] > 0.9
    with Resolver(embedded, system="hybrid", weights=tmp_path / "w") as resolver:
        assert resolver.resolve("We sold the car. The engine was loud.").links
    with pytest.raises(InputError, match="add --adapt"):
        train(gold, tmp_path / "x", system="hybrid", weights=tmp_path / "w", db=embedded)


def test_tuning_reads_what_onnx_does_and_its_judge_runs_from_the_file(gold, embedded, tmp_path):
    need("transformers")
    from resolver.training import fitting, hybrid, tuning

    pipeline = build_pipeline(system="hybrid").for_evaluation()
    with opened(pipeline, embedded) as store:
        documents = hybrid.labelled(pipeline, store, read_gold([gold], Reader()))
    maker = ExampleMaker.for_new_judge(language("en").encoders["small"], LAYERS["small"], documents)
    features = documents[0].features
    [frame] = maker.encoder.frames(features.analysis)
    [window] = maker.encoder.windows(features.analysis)
    read = tuning.Trainable(maker.encoder).read(frame, features.candidates)
    expected = window.vectors, window.attention_to(features.candidates)
    for ours, theirs in zip(read, expected, strict=True):
        assert np.linalg.norm(ours.detach().numpy() - theirs) < 0.15 * np.linalg.norm(theirs)

    # The network stands still, so all that is learned is in the encoder.
    examples = maker.examples(documents)
    start = fitting.fit(examples, 0, fitting.Hyperparameters(epochs=1))
    settings = fitting.Hyperparameters(epochs=4, rate=0, hidden_dropout=0, encoder_rate=3e-4)
    tuned = maker.with_tuned(tuning.tune(maker, examples, start, settings), HOUSE)
    tuned.judge.write(tmp_path / "w")
    loaded = ExampleMaker(
        *build_pipeline(system="hybrid", weights=tmp_path / "w").system.models.judge("en")
    )

    def belief(maker):
        """The mean probability of an anaphor's right antecedents."""
        shares = []
        for example in maker.examples(documents):
            right = example.labels.classes[:, bridging_columns(example.labels.width)]
            shares += list((example.probabilities([start]).bridging * right).sum(1)[right.any(1)])
        return np.mean(shares)

    assert belief(loaded) > belief(maker) + 0.1
    assert loaded.encoder.signature != maker.encoder.signature


def test_a_teachers_opinion_has_a_share_for_each_class():
    bridging, coreference = np.array([[0.2, 0.1]]), np.array([[0.0, 0.3]])
    teacher = Probabilities(np.array([0.05]), bridging, coreference, None)
    opinion = Labelled(None, None, None).taught(teacher).opinion
    np.testing.assert_allclose(opinion, [[0.35, 0.05, 0.2, 0.1, 0, 0.3]], atol=0.001)
