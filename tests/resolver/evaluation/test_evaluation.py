"""Scoring, training, and the comparison systems."""

import csv
import json
from collections import Counter

import numpy as np
import pytest
from support import DATA, HOUSE, pairs

from bridgegraph import InputError, ModelError, Resolver, evaluate, train
from resolver.evaluation import coreference
from resolver.evaluation.statistics import bootstrap, randomization
from resolver.systems.svm import VARIANTS as SVMS

GOLD = DATA / "rent.tsv"
TEXT = "We rented a house. It was old. The roof leaked. The landlord shrugged."


def predictions(tmp_path, *links, text=TEXT):
    def span(words):
        start = TEXT.index(words)
        return {"start": start, "end": start + len(words), "head_start": start + len(words) - 2}

    items = [{"anaphor": span(a), "antecedent": span(c), "rule": "r"} for a, c in links]
    (tmp_path / "p.jsonl").write_text(json.dumps({"id": "rent", "text": text, "links": items}))
    return tmp_path / "p.jsonl"


@pytest.mark.parametrize(
    ("links", "recognition", "resolution", "strict"),
    [
        ([("The roof", "a house")], 66.7, 66.7, 66.7),  # another mention of the entity
        ([("roof", "house")], 66.7, 66.7, 0),  # found by their heads
        ([("The roof", "We")], 66.7, 0, 0),
        ([("The roof", "It"), ("roof", "It")], 50, 50, 50),  # one link an anaphor
        ([("a house", "We"), ("leaked", "It")], 0, 0, 0),
    ],
)
def test_the_entity_based_metric(tmp_path, links, recognition, resolution, strict):
    result = evaluate(GOLD, predictions=predictions(tmp_path, *links))
    assert (result["recognition"]["f1"], result["resolution"]["f1"]) == (recognition, resolution)
    assert result["strict"]["resolution"]["f1"] == strict


def test_predictions_for_another_text_and_gold_without_links_are_refused(tmp_path):
    with pytest.raises(InputError, match="not the gold text"):
        evaluate(GOLD, predictions=predictions(tmp_path, text=HOUSE))
    with pytest.raises(InputError, match="no bridging links"):
        evaluate(DATA / "ontonotes")


def test_intervals_and_significance():
    good, bad = (
        [Counter(right=n + k % 3, predicted=10, gold=10) for k in range(30)] for n in (6, 2)
    )
    low, high = bootstrap(good, "right")["f1"]
    assert 65 < low < 70 < high < 75
    assert randomization(good, bad, "right") < 0.001
    assert randomization(good, good[::-1], "right") == 1


@pytest.mark.parametrize("setting", ["raw", "markables", "anaphors"])
def test_a_system_is_scored_in_each_setting_and_nothing_is_stored(db, cli, setting):
    result = evaluate(GOLD, db=db, setting=setting, against="vieira-poesio")
    assert result["resolution"] == {"p": 100, "r": 50, "f1": 66.7}
    assert result["rules"] == {"building_part": {"predicted": 1, "found": 1, "right": 1}}
    assert result["subtypes"]["entity-meronomy"]["resolution_r"] == 100
    assert result["relations"] == {
        "part": {"gold": 1, "predicted": 1, "right": 1, "p": 100, "r": 100, "f1": 100}
    }
    assert (result.get("accuracy"), result["against"]["resolution"]["p_value"]) == (
        50 if setting == "anaphors" else None,
        1,
    )
    assert "Documents: 0" in cli("kg", "status", "--db", db)[1]


FIRST = """// priority: 0
MATCH (a:Markable), (c:Markable) WHERE a.batch = $batch AND c.batch = $batch AND c.doc = a.doc
  AND a.role = 'subject' AND a.form = 'common' AND c.position = 0
RETURN a AS anaphor, c AS antecedent, 1 AS score"""


def test_each_miss_has_its_cause(embedded, tmp_path, cli):
    def causes(gold=GOLD, **options):
        errors = evaluate(gold, db=embedded, errors=True, **options)["errors"]
        return [error["cause"] for error in errors if error["kind"] == "missed"]

    assert causes() == ["no rule fired"]
    (tmp_path / "first.cypher").write_text(FIRST)
    assert causes(rules=tmp_path) == ["overruled", "wrong antecedent"]
    (changed := tmp_path / "rent.tsv").write_text(GOLD.read_text().replace("landlord", "house"))
    assert causes(changed) == ["filtered out"]
    changed.write_text(
        GOLD.read_text()
        .replace("The landlord", "Then quickly")
        .replace("The\tperson", "Then\tperson")
        .replace("landlord", "quickly")
    )
    assert causes(changed) == ["no markable"]
    assert (
        "[The landlord] shrugged"
        in cli("resolve", "evaluate", GOLD, "--errors", "--db", embedded)[1]
    )


def test_training_the_rules_sets_order_and_confidence(embedded, tmp_path, cli):
    (tmp_path / "first.cypher").write_text(FIRST)
    weights = tmp_path / "w.json"
    assert (
        cli("resolve", "train", GOLD, "--rules", tmp_path, "-o", weights, "--db", embedded)[0] == 0
    )
    with Resolver(embedded, rules=tmp_path, weights=weights) as resolver:
        found = [(link.rule, link.confidence) for link in resolver.resolve(TEXT).links]
    assert found == [("building_part", 0.75), ("first", 0.167)]
    with pytest.raises(ModelError, match="for --system rules, not paper"):
        Resolver(embedded, system="paper", weights=weights)
    weights.write_text(weights.read_text().replace('"format": 1', '"format": 99'))
    with pytest.raises(ModelError, match="format 99"):
        Resolver(embedded, weights=weights)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HOUSE, [("The roof", "a house", "meronymy")]),
        (
            "They closed a factory. The factory security was poor.",
            [("The factory security", "a factory", "compound_noun")],
        ),
        ("We rented a house with a cover. The roof leaked.", []),  # different-head coreference
        ("We rented a house. The roof of the barn leaked.", []),  # discourse-new
        ("A roof is dear. We rented a house. The roof leaked.", []),  # direct anaphora
        ("We rented a house. A roof leaked.", []),
    ],
)
def test_vieira_and_poesios_classes(db, text, expected):
    with Resolver(db, system="vieira-poesio", store=False) as resolver:
        assert pairs(resolver.resolve(text)) == expected


@pytest.mark.parametrize("system", SVMS)
def test_an_svm_learns_a_corpus_and_its_file_is_plain_json(embedded, tmp_path, system):
    (corpus := tmp_path / "corpus").mkdir()
    for number in range(12):
        (corpus / f"{number}.tsv").write_text(GOLD.read_text())
    result = train(corpus, tmp_path / "svm.json", system=system, folds=3, db=embedded)
    assert (result["folds"], result["resolution"]["p"]) == (3, 100)
    assert json.loads((tmp_path / "svm.json").read_text())["system"] == system
    with Resolver(embedded, system=system, weights=tmp_path / "svm.json") as resolver:
        assert pairs(resolver.resolve(TEXT))[0][0] == "The roof"
        with pytest.raises(InputError, match="cannot resolve 'de'"):
            resolver.resolve("Das Haus ist alt, und der Keller ist nicht trocken.")


def test_the_bundled_systems_are_compared_in_one_table(bundled, cli):
    status, out, _ = cli(
        "resolve", "evaluate", GOLD, "--system", ",".join(("paper", *SVMS)), "--db", bundled
    )
    rows = [line.split() for line in out.splitlines() if line.startswith(("paper", "svm"))]
    assert (status, [row[0] for row in rows]) == (0, ["paper", *SVMS])
    assert all(int(row[1]) > 0 for row in rows)


def test_tables_as_csv_and_latex(embedded, cli):
    def written(form, *more):
        return cli("resolve", "evaluate", GOLD, "--format", form, "--db", embedded, *more)[1]

    lines = list(csv.reader(written("csv").splitlines()))
    assert lines[0] == ["system", "table", "row", "column", "value"]
    assert ["rules", "Overall", "resolution", "F1", "66.7"] in lines
    latex = " ".join(written("latex").split())
    assert r"building\_part & 1 & 1 & 100.0" in latex and r"95\% interval" in latex
    compared = written("latex", "--system", "rules,paper", "--against", "vieira-poesio")
    assert (compared.count(r"\begin{tabular}"), "1.0000" in compared) == (1, True)


def test_coreference_is_compared_too():
    perfect, half = np.full((3, 4), 10.0), np.tile([5.0, 10, 5, 10], (3, 1))
    worse = coreference.compared([perfect] * 20, [half] * 20)
    assert (worse["conll"], worse["p_value"] < 0.001) == (50, True)
    assert coreference.compared([perfect, half], [half, perfect])["p_value"] == 1
    assert coreference.compared([], []) is None
