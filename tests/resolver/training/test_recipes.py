"""The recipes of the bundled weights, from end to end on a tiny DATA folder."""

import shutil
from dataclasses import replace
from itertools import product

import pytest
from everyday import as_gold
from support import HAUS, HOUSE, need, need_encoder, pairs
from tiny_data import as_model_labelled, write_data, write_lines, write_records

from bridgegraph import InputError, Resolver
from kg.languages import de, en
from kg.support.paths import cache_dir
from resolver.systems.bundled import PREPOSITION_WEIGHTS, bundled_weights
from resolver.systems.hybrid.judge import read_judge
from resolver.systems.hybrid.prepositions import read_preposition_model
from resolver.training.examples import LAYERS, Layers
from resolver.training.passages import labelled_prose

SMALL = en.LANGUAGE.encoders["small"]
MULTILINGUAL = de.LANGUAGE.multilingual_encoders["base"]
# The number of networks in each judge, in the order of `make weights`.
JUDGES = {
    ("en", "base"): 3,
    ("en", "small"): 1,
    ("en", "large"): 2,
    ("de", "base"): 3,
    ("de", "small"): 2,
    ("de", "large"): 2,
    ("de", "multilingual"): 2,
}
SHALLOW = {"small": Layers([1], [1]), "base": Layers([2], [1, 2]), "large": Layers([1, 2], [2])}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = write_data(tmp_path_factory.mktemp("data"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(vars(de.LANGUAGE), "recipe", with_prose(folder / "prose.jsonl"))
        labels = {"model-labelled/en.jsonl.xz": 1.5}
        patch.setitem(vars(en.LANGUAGE), "recipe", replace(en.LANGUAGE.recipe, model_labels=labels))
        yield folder


def with_prose(path):
    """The project's own labels are left out, as they name lines of the real corpora."""
    labels = {"model-labelled/de.jsonl.xz": 1.5}
    return replace(
        de.LANGUAGE.recipe,
        labelled_prose=path,
        model_labels=labels,
        model_facts=path.with_name("facts.jsonl"),
    )


@pytest.fixture
def workshop(tmp_path, monkeypatch):
    """An empty cache and no bundled weights. The small encoder stands for every size."""
    need("torch"), need("transformers")
    need_encoder(SMALL)
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/packages").symlink_to(cache_dir("packages"))
    monkeypatch.setenv("BRIDGEGRAPH_CACHE", str(tmp_path / "cache"))
    (tmp_path / "weights").mkdir()
    monkeypatch.setattr("resolver.systems.bundled.WEIGHTS", tmp_path / "weights")
    for language in (en.LANGUAGE, de.LANGUAGE):
        for size in language.encoders:
            monkeypatch.setitem(language.encoders, size, SMALL)
            monkeypatch.setitem(LAYERS, size, SHALLOW[size])


def run(command, *arguments):
    command.main(list(map(str, arguments)), standalone_mode=False)


def build_judge(data, db, code, size):
    """Returns the number of networks that had to be trained for it."""
    from resolver.training.bundled import main

    before = len(list(cache_dir("networks").iterdir()))
    target = bundled_weights("hybrid", code, size)
    run(main, data, "--lang", code, "--size", size, "-o", target, "--db", db)
    return len(list(cache_dir("networks").iterdir())) - before


def test_the_bundled_weights_are_rebuilt_and_a_second_run_resumes(
    data, workshop, embedded, tmp_path, monkeypatch
):
    from resolver.training import bundled, prepositions

    need_encoder(MULTILINGUAL)
    trained = [build_judge(data, embedded, *judge) for judge in JUDGES]
    # All English networks but one have two stages. Each English judge learns types too.
    assert trained == [6, 3, 5, 3, 2, 2, 2]
    for code, size in product(("en", "de"), ("base", "small")):
        target = bundled_weights(PREPOSITION_WEIGHTS, code, size)
        run(prepositions.main, data, "--lang", code, "--size", size, "-o", target, "--db", embedded)
        assert read_preposition_model(target).card.state_layers == SHALLOW[size].states

    files = {judge: bundled_weights("hybrid", *judge) for judge in JUDGES}
    judges = {judge: read_judge(path) for judge, path in files.items()}
    assert {key: len(judge.members) for key, judge in judges.items()} == JUDGES
    assert [key for key, judge in judges.items() if judge.tuned] == [("en", "small")]
    assert [code for (code, _), judge in judges.items() if judge.types] == ["en"] * 3
    assert [judge.card.partner for judge in judges.values()] == ["", "", "base", "", "", "base", ""]
    assert judges["de", "multilingual"].card.encoder == MULTILINGUAL
    for code, size in (judge for judge in JUDGES if judge[1] in SHALLOW):
        options = {"size": size, "facts": True, "min_confidence": 0, "store": False}
        with Resolver(embedded, language=code, **options) as resolver:
            resolved = resolver.resolve({"en": HOUSE, "de": HAUS}[code])
        if code == "en":
            assert ("The roof", "a house") in [link[:2] for link in pairs(resolved)]
        else:  # The encoder that stands in here reads no German, so any antecedent will do.
            assert "Der Keller" in [link.anaphor.text for link in resolved.links]
        assert resolved.facts

    written = {judge: path.read_bytes() for judge, path in files.items()}
    with monkeypatch.context() as patch:
        for name in ("fit", "tune", "fit_types"):
            patch.setattr(bundled, name, lambda *_: pytest.fail("A network was trained again."))
        for judge, path in files.items():
            path.unlink()
            build_judge(data, embedded, *judge)
            assert path.read_bytes() == written[judge]

    # With other model labels, only the network for types stays.
    changed = shutil.copytree(data, tmp_path / "changed")
    band = as_model_labelled(as_gold("band", "We met [a band]1. {The singer}1 smiled."))
    write_records(changed / "model-labelled/en.jsonl.xz", [band])
    assert build_judge(changed, embedded, "en", "base") == 5
    assert files["en", "base"].read_bytes() != written["en", "base"]
    # With its own data unchanged, `small` must still learn from another `base`, and then its types.
    judges = en.LANGUAGE.recipe.judges
    monkeypatch.setitem(
        judges, "base", replace(judges["base"], networks=judges["base"].networks[:1])
    )
    assert build_judge(data, embedded, "en", "small") == 3
    assert files["en", "small"].read_bytes() != written["en", "small"]


def test_a_size_without_a_recipe_is_refused(data, embedded, tmp_path):
    need("torch"), need("transformers")
    from resolver.training.bundled import main

    wanted = ("--lang", "en", "--size", "multilingual")
    with pytest.raises(InputError, match="English has no recipe for a multilingual judge"):
        run(main, data, *wanted, "-o", tmp_path / "w", "--db", embedded)


def test_the_lines_of_the_dev_set_are_checked(tmp_path, monkeypatch):
    write_lines(tmp_path / "prose.txt.xz", ["Es regnet."] * 1000)
    labelled = {"corpus": "prose", "lines": [450, 451], "sha256": "0" * 12, "links": []}
    write_records(tmp_path / "dev.jsonl", [labelled])
    monkeypatch.setitem(vars(de.LANGUAGE), "recipe", with_prose(tmp_path / "dev.jsonl"))
    with pytest.raises(InputError, match="lines 450 to 451 are not those that were labelled"):
        labelled_prose(tmp_path, "de")
