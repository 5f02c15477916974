"""What a text denies, from the live parser to the graph."""

import pytest
from support import need_encoder

from bridgegraph import Resolver
from kg.languages import language
from resolver.analysis.analyser import Analyser
from resolver.analysis.document import Document

CLINICAL = (
    "Mr. Okafor is a 67-year-old man. He denies chest pain and has no history of stroke. "
    "An X-ray showed a fracture. His daughter found him."
)


def denied_heads(text, code):
    [analysis] = Analyser(code)([Document("", text)])
    return " ".join(m.head for m in analysis.markables if m.negated)


@pytest.mark.parametrize(
    ("text", "heads"),
    [
        ("There was no leak.", "leak"),
        ("The pump was shipped without a seal.", "seal"),
        ("She denies nausea, vomiting or fever, but reports a cough.", "nausea vomiting fever"),
        ("The swab was negative for influenza.", "influenza"),
        ("There is no evidence of pneumonia or effusion.", "evidence pneumonia effusion"),
        ("He has no pain in the chest or arm.", "pain"),
        ("NO MURMURS, RUBS, OR GALLOPS.", "MURMURS RUBS GALLOPS"),
        ("The scan did not show a fracture.", "fracture"),
        ("A fracture was not seen.", "fracture"),
        ("Pneumonia was ruled out.", "Pneumonia"),
        ("We saw neither rust nor cracks.", "rust cracks"),
        ("He has no fever and a mild cough.", "fever"),
        ("Without water, plants die.", "water"),
        ("He has no fever. The rash is worse.", "fever"),
        ("Not only the seal but also the shaft failed.", ""),
        ("There was no increase in pain.", ""),
        ("Pneumonia cannot be ruled out.", ""),
        ("The casing was not damaged.", ""),
        ("We did not find the key.", ""),
        ("The minister denied the reports.", ""),
        ("They were denied a loan.", ""),
        ("Smith denied that he took the money.", ""),
        ("The patient is not free of pain.", ""),
        ("Admission is free.", ""),
        ("He was not in London.", ""),
        ("She is not in distress.", "distress"),
        ("No fever, severe cough.", "fever"),
        ("The fracture was ruled out.", "fracture"),
        ("Neither candidate came.", ""),
        ("No, the pump works.", ""),
    ],
)
def test_english(text, heads):
    assert denied_heads(text, "en") == heads


@pytest.mark.parametrize(
    ("text", "heads"),
    [
        ("Er hat kein Fieber, aber Husten.", "Fieber"),
        ("Die Pumpe lief ohne Dichtung.", "Dichtung"),
        ("Es gibt keinen Hinweis auf eine Fraktur.", "Hinweis Fraktur"),
        ("Sie hat weder Fieber noch Husten.", "Fieber Husten"),
        ("Eine Fraktur konnte ausgeschlossen werden.", "Fraktur"),
        ("Eine Fraktur kann nicht ausgeschlossen werden.", ""),
        ("Nicht nur die Welle brach.", ""),
        ("Es gab keine Zunahme der Schmerzen.", ""),
    ],
)
def test_german(text, heads):
    assert denied_heads(text, "de") == heads


def test_a_denied_phrase_starts_at_its_cue_even_in_a_wrong_tree():
    text = "Incision c/d/i with staples in place, no erythema, no drainage."
    [analysis] = Analyser("en")([Document("", text)])
    assert [m.text for m in analysis.markables if m.negated] == ["erythema", "no drainage"]


def test_the_output_the_graph_and_the_stored_document_agree(db):
    wanted = ["chest pain", "no history of stroke", "stroke"]
    with Resolver(db) as resolver:
        result = resolver.resolve(CLINICAL, id="note")
        assert [span["text"] for span in result.to_dict()["negated"]] == wanted
        assert next(resolver.stored()).to_dict() == result.to_dict()
        assert [row["denied"] for row in resolver.graph.query("denied")] == wanted


def test_a_user_adds_cues_and_exceptions(embedded, tmp_path, caplog):
    text = "The pump ran sans gasket. There is no shortage of oil."
    (lists := tmp_path / "lexicons/en").mkdir(parents=True)
    (lists / "denial_before.txt").write_text("Sans\n")
    (lists / "denial_exception.txt").write_text("# ours\nno shortage\n")
    (lists / "denial_befor.txt").write_text("ran\n")
    for rules, heads in (((), ["shortage"]), (tmp_path, ["gasket"])):
        with Resolver(embedded, rules=rules, language="en") as resolver:
            spans = resolver.resolve(text).negated
            assert [text[span.head_start : span.head_end] for span in spans] == heads
    assert "en:denial_befor has no effect" in caplog.text


def test_a_denied_thing_yields_no_fact(embedded):
    need_encoder(language("en").encoders["small"])

    def heads_in_facts(text):
        with Resolver(embedded, size="small", facts=True, min_confidence=0.1) as resolver:
            facts = resolver.resolve(text).facts
        return {text[s.head_start : s.head_end] for f in facts for s in (f.subject, f.object)}

    affirmed = CLINICAL.replace("denies", "reports").replace("no history", "a history")
    assert {"pain", "history"} <= heads_in_facts(affirmed)
    heads = heads_in_facts(CLINICAL)
    assert "daughter" in heads and heads.isdisjoint({"pain", "history", "stroke"})


def test_a_link_from_a_denied_phrase_relates_no_entities(embedded, tmp_path):
    (tmp_path / "any_roof.cypher").write_text(
        "// language: en\n// relation: part\n"
        "MATCH (a:Markable), (c:Markable) WHERE a.batch = $batch AND c.batch = $batch\n"
        "AND a.doc = c.doc AND a.lemma = 'en:roof' AND c.lemma = 'en:house'\n"
        "RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score"
    )
    with Resolver(embedded, rules=tmp_path) as resolver:
        for word in ("a", "no"):
            assert resolver.resolve(f"We rented a house. There was {word} roof.", id=word).links
        rows = resolver.graph.query("MATCH (e:Entity)-[:RELATES_TO]->() RETURN e.doc AS doc").rows
    assert rows == [{"doc": "a"}]
