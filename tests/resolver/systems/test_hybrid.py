"""The shipped judge with its real encoder, and the parts of it that need no encoder."""

import json

import numpy as np
import pytest
from everyday import EVERYDAY, write_gold
from support import DATA, HAUS, HOUSE, need, need_encoder, pairs, unavailable

from bridgegraph import ModelError, Resolver, evaluate
from kg.languages import language
from resolver.pipeline.building import build_pipeline
from resolver.registry import SIZES
from resolver.settings import Settings
from resolver.systems.bundled import bundled_weights
from resolver.systems.hybrid import encoder, hub
from resolver.systems.hybrid.decoding import Decoder, Probabilities
from resolver.systems.hybrid.judge import read_judge
from resolver.systems.hybrid.panel import Models
from resolver.systems.hybrid.windows import WINDOW, cuts

SMALL = language("en").encoders["small"]
GERMAN = language("de").encoders["base"]
# About ten points below what each scores, as a few links move with the processor.
FLOORS = {
    "en": {"small": 70, "base": 80, "large": 78},
    "de": {"small": 68, "base": 86, "large": 86},
}
RELEASED_SMALL = "bert/30522/384/608698fdbbd5785629adfb7d"  # its encoder in format 2
WEDDING = "We went to a wedding on Saturday. The bride arrived late, and the cake was dry."


@pytest.fixture(scope="module")
def hybrid(bundled):
    need_encoder("FacebookAI/roberta-base")
    with Resolver(bundled, system="hybrid", store=False) as resolver:
        yield resolver


def test_it_names_the_rule_that_agrees_and_finds_what_no_rule_does(hybrid):
    [link] = hybrid.resolve(HOUSE).links
    assert (link.anaphor.text, link.antecedent.text, link.rule) == (
        "The roof",
        "a house",
        "building_part",
    )
    assert link.relation == "part"
    assert ("the cake", "a wedding", "learned") in [
        (a, c[:9], r) for a, c, r in pairs(hybrid.resolve(WEDDING))
    ]
    assert hybrid.resolve("").links == hybrid.resolve("Run!").links == []


PIANO = (
    "Marta Quill bought a Yamaha piano from a shop in Leeds. The lid is scratched. "
    "She plays it daily."
)
HOSPITAL = "Leeds has opened a new hospital. The director of the hospital thanked the nurses."


def chains(resolution):
    return {e.name: [m.text for m in e.mentions] for e in resolution.entities if e.mentions[1:]}


def test_it_gives_entities_and_reaches_a_name_far_back(hybrid):
    found = hybrid.resolve(PIANO)
    assert chains(found)["Marta Quill"] == ["Marta Quill", "She"]
    assert "She [Marta Quill] plays" in found.enriched()
    assert (found.links[0].anaphor.text, found.links[0].preposition, found.facts) == (
        "The lid",
        "of",
        [],
    )
    things = "apple bread chair dog egg fork goat hat inn jar key lamp map nail oak pen".split()
    filler = " ".join(f"Two {thing}s stood near three {thing}s on a {thing}." for thing in things)
    found = hybrid.resolve(f"{filler} We met Tom Lee. {filler} Then Tom Lee left.")
    assert chains(found)["Tom Lee"] == ["Tom Lee", "Tom Lee"]


def test_facts_are_found_stored_and_read_back(hybrid, db, cli, tmp_path):
    (tmp_path / "a.txt").write_text(HOSPITAL)
    run = ("resolve", tmp_path / "a.txt", "--facts", "--format", "jsonl", "--resume", "--db", db)
    first, again = cli(*run), cli(*run)
    found = json.loads(first[1])
    names = {entity["id"]: entity["name"] for entity in found["entities"]}
    facts = {
        (names[f["subject"]["entity"]], f["preposition"], names[f["object"]["entity"]]): f[
            "implicit"
        ]
        for f in found["facts"]
    }
    assert facts["the director of the hospital", "of", "a new hospital"] is False
    assert facts["the nurses", "at", "a new hospital"] is True
    assert (again[1], "Skipped 1" in again[2]) == (first[1], True)
    assert "the nurses" in cli("kg", "query", "about", "--db", db)[1]
    assert "Only --system hybrid" in cli(*run, "--system", "paper")[2]
    status, out, err = cli(*run, "--system", "rules")
    assert (status, out, "--system hybrid, which runs instead" in err) == (0, first[1], True)


@pytest.mark.xfail(strict=True, reason="The judge leaves this link below its threshold.")
def test_a_new_building_is_found_by_its_town(hybrid, embedded, cli):
    with Resolver(embedded, facts=True) as resolver:
        resolver.resolve(HOSPITAL)
    assert "a new hospital" in cli("kg", "query", "about", "--db", embedded)[1]


@pytest.mark.xfail(
    strict=True, reason="The model gives this fact 0.48, below the threshold that TNE dev set."
)
def test_a_fact_that_a_verb_implies(hybrid, embedded):
    with Resolver(embedded, facts=True, store=False) as resolver:
        facts = resolver.resolve(HOSPITAL).facts
    assert ("a new hospital", "in", "Leeds", True) in [
        (fact.subject.text, fact.preposition, fact.object.text, fact.implicit) for fact in facts
    ]


def test_german_has_facts_and_prepositions(embedded):
    need_encoder(GERMAN)
    text = "Der Bürgermeister von Bremen eröffnete ein Hotel in Hamburg. Die Gäste kamen früh."
    with Resolver(embedded, facts=True) as resolver:
        facts = resolver.resolve(text).facts

    def head(span):
        return text[span.head_start : span.head_end]

    named = {(head(fact.subject), fact.preposition, head(fact.object)) for fact in facts}
    assert {("Bürgermeister", "of", "Bremen"), ("Hotel", "in", "Hamburg")} <= named


def test_the_judge_types_a_noun_by_its_context(hybrid, embedded):
    texts = (
        "We sat down on the bank of the river. It was steep and muddy.",
        "The bank raised its fees. It also fired two managers.",
    )
    with Resolver(embedded, system="hybrid", store=False) as resolver:
        entities = [entity for text in texts for entity in resolver.resolve(text).entities]
    banks = [entity.type for entity in entities if "bank" in entity.name]
    assert banks == ["place", "organization"]


def test_facts_say_so_where_a_language_has_no_model_for_them(embedded, cli, tmp_path, monkeypatch):
    need_encoder(GERMAN)
    monkeypatch.setattr("resolver.systems.hybrid.panel.PREPOSITION_WEIGHTS", "none")
    (tmp_path / "a.txt").write_text(HAUS)
    status, out, err = cli("resolve", tmp_path / "a.txt", "--facts", "--db", embedded)
    assert (status, "--facts finds none for 'de'" in err, "Keller" in out) == (0, True, True)


def test_explain_gives_the_judges_verdict(hybrid, embedded, cli):
    with Resolver(embedded, system="hybrid", min_confidence=0.999) as resolver:
        resolver.resolve(PIANO, id="piano")
        judged = {
            word: resolver.explain("piano", word)[0]["judge"] for word in ("shop", "she", "lid")
        }
    assert [x["verdict"] for x in judged.values()] == ["new", "coreferent", "below the threshold"]
    assert judged["she"]["candidates"][0]["antecedent"]["text"] == "Marta Quill"
    assert "piano" in judged["lid"]["candidates"][0]["antecedent"]["text"]
    assert "the judge: coreferent" in cli("resolve", "explain", "piano", "she", "--db", embedded)[1]


def test_a_changed_encoder_is_refused_but_not_a_users_folder(hybrid, monkeypatch):
    name = "FacebookAI/roberta-base"
    folder = hub.encoder_folder(name)
    monkeypatch.setitem(hub.DIGESTS, name, (*hub.DIGESTS[name][:2], "0" * 64))
    with pytest.raises(ModelError, match="model.safetensors: this is not the"):
        hub.encoder_folder(name)
    assert hub.encoder_folder(str(folder)) == folder


def test_a_phrase_that_is_given_twice_is_linked_once(hybrid, embedded, tmp_path):
    need_encoder(GERMAN)
    spans = {
        1: "(e1-object-1",
        2: "e1)",
        5: "(e2-place-2",
        6: "(e3-place-1)e2)",
        8: "(e4-person-1)",
    }
    words = enumerate("Ein Schiff sank . An Bord waren Touristen .".split(), 1)
    rows = [
        f"{n}\t{w}" + "\t_" * 7 + (f"\tEntity={spans[n]}" if n in spans else "\t_")
        for n, w in words
    ]
    (tmp_path / "a.conllu").write_text("# global.Entity = eid-etype-head-other\n" + "\n".join(rows))
    with Resolver(embedded, system="hybrid", min_confidence=0, store=False) as resolver:
        [found] = resolver.resolve_files(tmp_path / "a.conllu")
    assert sum("Bord" in link.anaphor.text for link in found.links) == 1


def test_a_long_document_is_judged_in_windows(hybrid):
    filler = "It rained, and we waited, and nobody knew what would happen or when it might stop. "
    found = hybrid.resolve(f"{filler * 90}\n\n{HOUSE}")
    assert ("The roof", "a house") in [link[:2] for link in pairs(found)]


def test_german(hybrid):
    need_encoder(GERMAN)
    found = hybrid.resolve("In Portugal hat ein Sturm gewütet. Die Regierung versprach Hilfe.")
    assert ("Die Regierung", "In Portugal", "country_part") in pairs(found)


def test_a_copy_of_the_multilingual_encoder_still_serves_german(bundled):
    name = language("de").multilingual_encoders["base"]
    need_encoder(name)
    with Resolver(bundled, encoder=hub.encoder_folder(name), store=False) as resolver:
        assert "Der Keller" in [link.anaphor.text for link in resolver.resolve(HAUS).links]


def test_links_and_runners_up_are_stored_and_the_threshold_can_be_set(hybrid, db):
    counts = []
    for least in (0.99, 0.02):
        with Resolver(db, system="hybrid", min_confidence=least) as resolver:
            counts.append(len(resolver.resolve(WEDDING, id="w").links))
            stored = resolver.graph.query(
                "MATCH ()-[p:PROPOSED]->() WHERE p.rule = 'learned' RETURN p"
            )
            assert resolver.graph.status()["links"] == counts[-1]
    assert 0 == counts[0] < counts[1] < len(stored)


def test_another_encoder_and_other_weights_are_refused(hybrid, embedded, tmp_path):
    with (
        Resolver(embedded, system="hybrid", encoder=tmp_path) as resolver,
        pytest.raises(ModelError, match="config.json"),
    ):
        resolver.resolve(HOUSE)
    with pytest.raises(ModelError, match="rent.tsv: not a file that"):
        Resolver(embedded, system="hybrid", weights=DATA / "rent.tsv")


def test_mentions_of_one_entity_pool_their_probability():
    candidates = np.array([[-1, -1, -1], [0, -1, -1], [1, 0, -1], [2, 1, 0]])
    bridging, coreference = np.zeros((4, 3)), np.zeros((4, 3))
    coreference[1, 0], bridging[3] = 0.9, [0.3, 0.25, 0.2]
    decoder = Decoder()
    decoder.add(Probabilities(np.zeros(4), bridging, coreference, np.zeros((4, 3))), candidates)
    [judgement] = decoder.judgements
    assert [option[:2] for option in judgement.options] == [(1, 0.45), (2, 0.3)]


@pytest.mark.parametrize("sentences", [[0], list(range(0, 2000, 37))])
def test_windows_cover_a_text_once(sentences):
    frames = list(cuts(sentences, 2000))
    assert [own for _, own, _ in frames] == [0, *(stop for _, _, stop in frames[:-1])]
    assert frames[-1][2] == 2000
    assert all(stop - start <= WINDOW for start, _, stop in frames)


def need_size(code, size):
    # A mirror of the hub may lack the large encoders.
    need_encoder(language(code).encoders[size], pytest.skip if size == "large" else unavailable)


@pytest.mark.parametrize("size", SIZES)
def test_each_size_holds_its_floor_and_gives_entities_and_prepositions(size, bundled, tmp_path):
    need_size("en", size)
    gold = write_gold(tmp_path / "gold.jsonl", EVERYDAY["en"])
    found = evaluate(gold, system="hybrid", size=size, db=bundled)
    assert found["resolution"]["f1"] >= FLOORS["en"][size]
    with Resolver(bundled, size=size, facts=True, store=False) as resolver:
        found = resolver.resolve(PIANO)
    assert chains(found)["Marta Quill"] == ["Marta Quill", "She"]
    assert ("a shop in Leeds", "in") in {(f.subject.text, f.preposition) for f in found.facts}


@pytest.mark.parametrize("size", SIZES)
def test_german_holds_its_floor(size, bundled, tmp_path):
    need_size("de", size)
    gold = write_gold(tmp_path / "gold.jsonl", EVERYDAY["de"])
    found = evaluate(gold, system="hybrid", size=size, db=bundled)
    assert found["resolution"]["f1"] >= FLOORS["de"][size]


def test_a_judge_on_the_encoder_of_an_earlier_small_still_has_prepositions():
    """Such a judge is too large to keep as a fixture, so only its card stands here."""
    models = Models(Settings.of({"size": "small"}))
    judge = read_judge(bundled_weights("hybrid", "en", "small"))
    judge.card.encoder_signature = RELEASED_SMALL
    assert models._prepositions("en", judge).card.encoder_signature == RELEASED_SMALL


def test_a_size_chooses_the_judge_and_says_where_it_runs(embedded, cli, tmp_path):
    need_encoder(SMALL)
    (tmp_path / "a.txt").write_text(WEDDING)
    run = ("resolve", tmp_path / "a.txt", "--db", embedded, "--size", "small")
    assert "The encoder runs on the CPU" in cli(*run)[2]
    assert "hybrid" in cli("kg", "status", "--db", embedded)[1]
    assert "Only --system hybrid takes --size" in cli(*run, "--system", "paper")[2]
    assert [build_pipeline(size=size).system.name for size in SIZES] == ["hybrid"] * 3


@pytest.mark.parametrize("name", [SMALL, "FacebookAI/roberta-base"])
def test_our_graph_computes_what_the_reference_implementation_does(name, monkeypatch):
    need_encoder(name)
    torch, transformers = need("torch"), need("transformers")
    ours = encoder.Encoder(name, [2], [1, 2])
    ids, places = np.array(ours.tokenizer.encode(WEDDING).ids), np.array([1, 5])
    model = transformers.AutoModel.from_pretrained(
        ours.folder, num_hidden_layers=2, attn_implementation="eager"
    )
    with torch.inference_mode():
        out = model.eval()(
            torch.from_numpy(ids)[None], output_attentions=True, output_hidden_states=True
        )
    states = out.hidden_states[2][0].numpy()
    attention = np.vstack([layer[0][:, places].numpy() for layer in out.attentions])
    ours.calibrate(WEDDING)
    quantised = ours.run(ids, places)
    assert np.linalg.norm(quantised[0] - states) < 0.1 * np.linalg.norm(states)
    # The float32 graph that a GPU gets, run here on the processor.
    monkeypatch.setattr(encoder, "GPUS", [encoder.CPU])
    exact = encoder.Encoder(name, [2], [1, 2]).run(ids, places)
    np.testing.assert_allclose(exact[0], states, atol=1e-3)
    np.testing.assert_allclose(exact[1], attention, atol=1e-4)
