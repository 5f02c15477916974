"""A model's labels: their files, their place on the markables, and what they teach."""

import hashlib
import json
from dataclasses import replace

import numpy as np
import pytest
from support import need
from tiny_data import write_lines, write_records

from bridgegraph import InputError
from kg.languages import de
from kg.support.files import read_text
from resolver.analysis.analyser import Analyser
from resolver.systems.hybrid.classes import NEW, bridging_columns, coreference_columns
from resolver.systems.hybrid.features import Features
from resolver.systems.words import WordKnowledge
from resolver.training.model_labels import read_passages

TEXT = "Das Boot sank. Es war alt. Der Mast brach."
DIGEST = hashlib.sha256(TEXT.encode()).hexdigest()[:12]


def span(words):
    start = TEXT.index(words)
    return {"start": start, "end": start + len(words), "head_start": TEXT.index(words.split()[-1])}


# The anaphor's span is not that of today's markable, so its head has to place it.
LINK = {"anaphor": span("Mast"), "antecedent": span("Es"), "relation": "part", "probability": 0.4}
PASSAGE = {"id": "a", "genre": "g", "corpus": "raw", "lines": [2, 3], "sha256": DIGEST}
ENTITIES = {"id": "a", "sha256": DIGEST, "entities": [[span("Das Boot"), span("Es")]]}


@pytest.fixture
def read(tmp_path, monkeypatch):
    write_lines(tmp_path / "text-corpora/raw.txt.xz", ["Nein.", TEXT[:14], TEXT[15:]])
    recipe = replace(de.LANGUAGE.recipe, model_labels={"links.jsonl": 1.5, "more.jsonl": 1})
    monkeypatch.setitem(vars(de.LANGUAGE), "recipe", recipe)

    def labelled(*more):
        write_records(tmp_path / "links.jsonl", [PASSAGE | {"links": [LINK]}])
        write_records(tmp_path / "more.jsonl", more)
        [passage] = read_passages(tmp_path, "de")
        [analysis] = Analyser("de")([passage.document])
        assert [m.text for m in analysis.markables] == ["Das Boot", "Es", "Der Mast"]
        candidates = np.array([[-1, -1], [0, -1], [1, 0]])
        return passage.labelled(Features(analysis, WordKnowledge(), [], candidates))

    return labelled


def test_a_link_leads_to_every_mention_of_its_antecedents_entity(read):
    labels = read(ENTITIES)
    assert labels.anaphoricity.tolist() == pytest.approx([0, 0, 0.6])
    assert labels.classes[2, bridging_columns(2)].tolist() == [True, True]
    assert labels.classes[:, NEW].tolist() == [True, False, True]
    assert labels.classes[:, coreference_columns(2)].sum(axis=1).tolist() == [0, 1, 0]


def test_without_labelled_entities_any_coreference_is_allowed(read):
    labels = read()
    assert labels.classes[2, bridging_columns(2)].tolist() == [True, False]
    assert labels.classes[:, NEW].all()
    assert labels.classes[:, coreference_columns(2)].sum(axis=1).tolist() == [0, 1, 2]


def test_labels_for_another_text_are_refused(read):
    with pytest.raises(InputError, match="more.jsonl: a is not the passage that was labelled"):
        read(ENTITIES | {"sha256": "0" * 12})


def test_an_unsure_link_teaches_its_probability(read):
    need("torch")
    from resolver.training.examples import JudgeExample
    from resolver.training.fitting import Hyperparameters, fit

    one_hot, no_pairs = np.eye(3, dtype=np.float16), np.zeros((3, 2, 1), np.float16)
    example = JudgeExample(read(ENTITIES), one_hot, one_hot, no_pairs, no_pairs)
    exactly = Hyperparameters(epochs=300, decay=0, input_dropout=0, hidden_dropout=0, sample=1)
    learned = example.probabilities([fit([example], 0, exactly)])
    assert learned.bridging.sum(axis=1).tolist() == pytest.approx([0, 0, 0.6], abs=0.03)
    assert learned.coreference[1, 0] > 0.95


def test_the_german_labels_lie_clear_of_the_dev_set():
    recipe = de.LANGUAGE.recipe
    training, dev = (
        [json.loads(line) for line in read_text(path).splitlines()]
        for path in (list(recipe.model_labels)[-1], recipe.labelled_prose)
    )
    distances = [
        abs(one["lines"][0] - other["lines"][0])
        for one in training
        for other in dev
        if one.get("corpus") == other["corpus"]
    ]
    assert min(distances) > 200
