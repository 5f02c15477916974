"""Markables from the live parser, and lemma keys."""

import pytest
import spacy
from support import ROOT

from bridgegraph import InputError
from kg.languages import pipelines
from kg.languages.detection import detect
from kg.languages.lemmas import lemma_key, whole_lemma
from resolver.analysis.analyser import MAX_CHARACTERS, Analyser
from resolver.analysis.document import Document


def markables(text):
    [analysis] = Analyser()([Document("d", text)])
    return {m.text: m for m in analysis.markables}


@pytest.mark.parametrize(("code", "example"), [("en", "house.txt"), ("de", "haus.txt")])
def test_a_pipeline_without_its_strings_parses_as_the_whole_does(code, example):
    name, text = pipelines.DEFAULT_PIPELINES[code], (ROOT / "examples" / example).read_text()
    lean, whole = (nlp(text) for nlp in (pipelines.load(name), spacy.load(pipelines.locate(name))))
    assert lean.to_json() == whole.to_json()


def test_english_phrases_are_whole_and_nested():
    found = markables("The old owners of the boats thanked her husband. Two left, and some stayed.")
    assert list(found) == [
        "The old owners of the boats",
        "the boats",
        "her husband",
        "her",
        "Two",
        "some",
    ]
    owners, boats, husband = list(found.values())[:3]
    assert (owners.lemma, owners.number, owners.role, owners.determiner) == (
        "en:owner",
        "plural",
        "subject",
        "definite",
    )
    assert (owners.has_adjective, owners.has_pp, owners.embeds, owners.arguments) == (
        True,
        True,
        True,
        ["en:boat"],
    )
    assert (boats.governor, boats.preposition, boats.parent, boats.embeds) == (
        "en:owner",
        "of",
        0,
        False,
    )
    assert (husband.determiner, husband.role, husband.embeds) == ("possessive", "object", True)
    assert (found["Two"].form, found["some"].form) == ("number", "indefinite_pronoun")


def test_salience_repetition_and_comparison():
    found = markables("Japan built a bridge. The bridge fell, so Japan wanted a larger bridge.")
    assert (found["Japan"].mentions, found["Japan"].entity) == (2, "GPE")
    assert [found[text].repeated for text in ("a bridge", "The bridge")] == [False, True]
    assert found["a larger bridge"].comparative


def test_german_prepositional_phrases_are_markables_and_a_name_is_one_phrase():
    found = markables(
        "Im Iran sprach Außenminister Steinmeier auf Wunsch Spaniens. Ihr Mann saß im Keller."
    )
    assert list(found) == [
        "Im Iran",
        "Außenminister Steinmeier",
        "auf Wunsch Spaniens",
        "Spaniens",
        "Ihr Mann",
        "Ihr",
        "im Keller",
    ]
    assert (found["im Keller"].determiner, found["im Keller"].head) == ("definite", "Keller")
    assert (found["Spaniens"].term, found["Außenminister Steinmeier"].form) == (
        "de:spanien",
        "name",
    )
    assert (found["auf Wunsch Spaniens"].embeds, found["Ihr Mann"].embeds) == (True, False)


@pytest.mark.parametrize(
    ("language", "noun", "whole", "key"),
    [
        ("en", "Children", "child", "child"),
        ("en", "boxes", "box", "box"),
        ("en", "news", "news", "news"),
        ("de", "Häusern", "haus", "haus"),
        ("de", "Westküsten", "westküste", "küste"),
        ("de", "EU-Staaten", "eu-staat", "staat"),
        ("de", "Gartenhausdächer", "gartenhausdach", "dach"),
        ("de", "Vorstand", "vorstand", "vorstand"),
        ("de", "Mannschaft", "mannschaft", "mannschaft"),
        ("de", "Deutschland", "deutschland", "deutschland"),
    ],
)
def test_lemma_keys(language, noun, whole, key):
    assert (whole_lemma(language, noun), lemma_key(language, noun)) == (whole, key)


def test_languages_are_told_apart_and_a_third_is_named():
    assert [detect(text, "f") for text in ("Roofs leak.", "Dächer lecken häufig.", "")] == [
        "en",
        "de",
        "en",
    ]
    assert detect("We met Marta Quill.", "f") == "en"
    with pytest.raises(InputError, match="f: this looks like French"):
        detect("Nous avons loué une maison. Le toit fuyait tout l'hiver.", "f")
    with pytest.raises(InputError, match="Dutch"):
        detect("Wij huurden een oud huis in de stad. Het dak lekte de hele winter.", "f")


def test_a_document_past_the_limit_is_refused():
    [result] = Analyser()([Document("huge", "a" * (MAX_CHARACTERS + 1))])
    assert "huge" in str(result)
    assert "over the limit" in str(result)


@pytest.mark.parametrize(
    ("text", "phrase", "verb"),
    [
        ("Separate four eggs. Beat the yolks.", "four eggs", "Separate"),
        ("We hired a digger. On Monday the hydraulic hose burst.", "the hydraulic hose", "burst"),
        ("Chop two onions. Slice three carrots.", "three carrots", "Slice"),
    ],
)
def test_a_phrase_holds_no_verb(text, phrase, verb):
    found = markables(text)
    assert phrase in found
    assert [span for span in found if verb in span] == []


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("I bought a Lenovo ThinkPad X1 Carbon last year.", "a Lenovo ThinkPad X1 Carbon"),
        ("Wir fahren einen BMW X5. Der Motor ist laut.", "einen BMW X5"),
    ],
)
def test_a_products_name_is_whole(text, phrase):
    assert phrase in markables(text)
