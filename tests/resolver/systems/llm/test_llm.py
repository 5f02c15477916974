"""`--system llm` against a stand-in server: good answers, and where it is offered."""

import asyncio
import json
import pickle
import threading

import pytest
import spacy
from everyday import EVERYDAY, as_gold, write_gold
from fastapi.testclient import TestClient
from stand_in import completion, link, numbers
from support import HAUS, HOUSE, everything, need_encoder, pairs, write_texts

from bridgegraph import Graph, InputError, Resolver, evaluate
from kg.languages import language, pipelines
from resolver.pipeline.building import build_pipeline
from resolver.web.app import create_app

SHIP = "We sold a ship. The mast broke."


def ends(resolution):
    return [pair[:2] for pair in pairs(resolution)]


def test_a_link_holds_both_opinions_and_is_stored(db, options, stand_in):
    with Resolver(db, **options) as resolver:
        resolved = resolver.resolve(f"{HOUSE} It was cold.", id="house")
        [stored] = resolver.stored()
    [made] = resolved.links
    assert (made.anaphor.text, made.antecedent.text) == ("The roof", "a house")
    assert (made.relation, made.preposition, made.rule) == ("part", "on", "building_part")
    assert made.evidence["model_probability"] == 0.9
    assert 0 < made.evidence["judge_confidence"] < 1 and 0.5 < made.confidence < 1
    assert stored.links == resolved.links
    assert len(stand_in.bodies) == 1


def test_either_reader_moves_the_confidence(embedded, options, stand_in):
    def confidence(text, name, probability):
        def reply(body):
            shown = numbers(body)
            given = [link(shown[name], shown["house"], probability=probability)]
            return completion(body, {"links": given if probability else []})

        stand_in.reply = reply
        settings = options | {"llm_model": f"{name}{probability}", "min_confidence": 0}
        with Resolver(embedded, store=False, **settings) as resolver:
            links = resolver.resolve(text).links
        return next(x.confidence for x in links if x.anaphor.text.lower().endswith(name))

    silent, unsure, sure = (confidence(HOUSE, "roof", p) for p in (0, 0.3, 0.9))
    assert silent < unsure < sure
    assert confidence("We rented a house. Anna likes mathematics.", "mathematics", 0.9) < sure


def test_the_judges_link_is_not_made_without_the_model(embedded, options, stand_in):
    stand_in.reply = lambda body: completion(body, {"links": []})
    with Resolver(embedded, size="small") as judge:
        assert ends(judge.resolve(HOUSE)) == [("The roof", "a house")]
    with Resolver(embedded, **options, min_confidence=0.5) as resolver:
        assert resolver.resolve(HOUSE).links == []


def test_german(embedded, options):
    need_encoder(language("de").encoders["small"])
    with Resolver(embedded, **options) as resolver:
        assert ends(resolver.resolve(HAUS)) == [("Der Keller", "ein Haus")]


def test_a_run_announces_itself_and_a_second_pays_nothing(cli, embedded, flags, stand_in, tmp_path):
    texts = write_texts(tmp_path / "texts", 2)  # which are the same, and so one request
    (texts / "ship.txt").write_text(SHIP)
    command = "resolve", texts, "--db", embedded, "--format", "jsonl", *flags
    status, first, notices = cli(*command)
    assert status == 0
    assert f"Sending your text to {stand_in.host}: 2 requests, about " in notices
    status, second, notices = cli(*command)
    assert (status, second, len(stand_in.bodies)) == (0, first, 2)
    assert "Sending" not in notices
    cli(*command, "--llm-model", "another", "--resume")
    assert [body["model"] for body in stand_in.bodies] == ["m", "m", "another", "another"]


def test_requests_run_side_by_side_within_the_limit(embedded, options, stand_in):
    meeting, active, most = threading.Barrier(3, timeout=60), [], []

    def reply(body):
        active.append(body)
        most.append(len(active))
        meeting.wait()  # Three must be here at once.
        active.remove(body)
        return completion(body)

    stand_in.reply = reply
    with Resolver(embedded, store=False, llm_concurrency=3, **options) as resolver:
        resolved = list(resolver.resolve_texts(f"{HOUSE} We paid {n} pounds." for n in range(9)))
    assert (len(resolved), max(most)) == (9, 3)


def test_a_long_document_keeps_an_early_entity_in_view(embedded, options, stand_in):
    text = "We sold a ship. " + "It rained, and then it was dry again. " * 350 + "The mast broke."
    with Resolver(embedded, store=False, min_confidence=0.1, **options) as resolver:
        assert ("The mast", "a ship") in ends(resolver.resolve(text))
    assert len(stand_in.bodies) == 3


def test_the_key_is_sent_and_kept_nowhere(
    cli, embedded, flags, stand_in, tmp_path, monkeypatch, answers
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    command = "resolve", write_texts(tmp_path / "texts", 1), "--db", embedded, *flags
    shown = cli(*command, "--format", "jsonl")
    assert stand_in.keys == ["Bearer sk-secret"]
    cached = [path.read_text() for path in answers.iterdir()]
    pickled = pickle.dumps(build_pipeline(system="llm", llm_model="m"))
    assert "secret" not in repr((shown, cached, everything(embedded), pickled))
    monkeypatch.setenv("OPENAI_API_KEY", "sk-other")
    assert "Skipped 1" in cli(*command, "--resume")[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--llm-model m", "Only --system llm takes --llm-model."),
        ("--system hybrid --examples x", "Only --system llm takes --examples."),
        ("--llm-requests {tmp}/r", "Only --system llm takes --llm-requests."),
        ("--system llm", "needs --llm-model"),
        ("--system llm --llm-model m --llm-url localhost:1", "takes an address such as"),
        ("--system llm --llm-model m --llm-url http://me:secret@127.0.0.1/", "takes no login"),
        ("--system llm --llm-model m --llm-url http://me:secret@127.0.0.1:x/", "an address"),
        ("--system llm --llm-model m --examples {tmp}/gone", "gone"),
        ("--system llm --llm-answers {tmp}/gone", "gone"),
        ("--system llm --llm-model m --llm-requests {tmp}/a.txt", "a.txt"),
    ],
)
def test_options_that_cannot_work(cli, embedded, tmp_path, arguments, message):
    (tmp_path / "a.txt").write_text(HOUSE)
    words = arguments.format(tmp=tmp_path).split()
    status, _, error = cli("resolve", tmp_path / "a.txt", "--db", embedded, *words)
    assert status and message in error and "secret" not in error
    assert (tmp_path / "a.txt").read_text() == HOUSE


def test_without_a_key_the_default_server_is_not_asked(embedded, stand_in, monkeypatch):
    monkeypatch.setattr("resolver.systems.llm.server.DEFAULT_URL", stand_in.url)
    with (
        Resolver(embedded, system="llm", llm_model="m") as resolver,
        pytest.raises(InputError, match=f"Set OPENAI_API_KEY for {stand_in.host}"),
    ):
        resolver.resolve(HOUSE)
    assert stand_in.bodies == []


def test_examples_are_shown_with_their_links_but_not_to_themselves(
    embedded, options, stand_in, tmp_path
):
    partial = as_gold("p", "Tom has [a car]1. {The tyres}1 are flat. The sun shines.")
    partial |= {"review": "partial", "rejected": [{"start": 35, "end": 42}]}
    gold = write_gold(
        tmp_path / "gold.jsonl", ["We sold [a ship]1. {The mast}1 broke.", EVERYDAY["de"][4]]
    )
    gold.write_text(gold.read_text() + json.dumps(partial))
    with Resolver(embedded, store=False, examples=gold, **options) as resolver:
        resolver.resolve(HOUSE), resolver.resolve(SHIP)
    for_house, for_ship = (body["messages"][0]["content"] for body in stand_in.bodies)
    assert '"We#0 sold a ship#1. The mast#2 broke."}\n2 1\n' in for_house
    assert "only in part, so it may have more links.\n3 has no link" in for_house
    assert "Laptop" not in for_house
    assert "mast" not in for_ship and "tyres" in for_ship


def test_explain_shows_both_readers_and_never_asks_for_a_stored_document(
    cli, embedded, flags, stand_in, tmp_path, answers
):
    path = tmp_path / "house.txt"
    path.write_text(f"{HOUSE} The dog slept.")
    assert "model_probability 0.9" in cli("resolve", "explain", path, "--db", embedded, *flags)[1]
    cli("resolve", path, "--db", embedded, *flags)
    status, shown, _ = cli("resolve", "explain", "house", "dog", "--db", embedded)
    assert status == 0 and "the judge alone: " in shown and "the language model: no link" in shown
    for cached in answers.iterdir():
        cached.unlink()
    status, shown, notice = cli("resolve", "explain", "house", "dog", "--db", embedded)
    assert (status, len(stand_in.bodies)) == (0, 1)
    assert "has no link" in shown and "no longer at hand" in notice


def test_evaluate_scores_it_alone_and_beside_others(cli, embedded, options, flags, tmp_path):
    gold = write_gold(tmp_path / "gold.jsonl", ["We sold [a ship]1. {The mast}1 broke."])
    for setting in ("raw", "anaphors"):
        assert evaluate(gold, db=embedded, setting=setting, **options)["resolution"]["f1"] == 100
    command = "resolve", "evaluate", gold, "--db", embedded, "--format", "json"
    _, shown, _ = cli(*command, "--system", "rules,hybrid", *flags)
    assert [result["system"] for result in json.loads(shown)] == ["rules", "hybrid", "llm"]


def test_spacy_and_langchain(embedded, options):
    from langchain_core.documents import Document

    from bridgegraph.langchain import BridgingGraphTransformer

    nlp = spacy.load(pipelines.locate(pipelines.DEFAULT_PIPELINES["en"]))
    nlp.add_pipe("bridging", config=options | {"db": embedded})
    [made] = nlp(SHIP)._.bridging
    assert (made.anaphor.text, made.evidence["model_probability"]) == ("The mast", 0.9)
    transformer = BridgingGraphTransformer(db=embedded, **options)
    [graph] = transformer.convert_to_graph_documents([Document(SHIP)])
    assert "ON" in [edge.type for edge in graph.relationships]


def test_the_explorer_offers_it_only_if_it_was_started_with_it(embedded, options, stand_in):
    def client(**settings):
        return TestClient(create_app(embedded, **settings), base_url="http://127.0.0.1")

    assert "llm" not in client().get("/api/info").json()["systems"]
    refused = client().post("/api/resolve", json={"text": SHIP, "system": "llm"})
    assert (refused.status_code, stand_in.bodies) == (400, [])
    with_model = client(**options)
    assert with_model.get("/api/info").json()["llm_host"] == stand_in.host
    with_model.post("/api/resolve", json={"text": SHIP, "system": "hybrid"}).raise_for_status()
    assert stand_in.bodies == []
    [made] = with_model.post("/api/resolve", json={"text": SHIP, "store": True}).json()["links"]
    assert made["evidence"]["model_probability"] == 0.9
    with Graph(embedded) as graph:
        assert graph.query("MATCH (d:Document) RETURN d.system AS s").rows == [{"s": "llm"}]


def test_neo4j_graphrag(embedded, options):
    from neo4j_graphrag.components.types import TextChunk, TextChunks

    from bridgegraph.neo4j_graphrag import BridgingExtractor

    chunks = TextChunks(chunks=[TextChunk(text=SHIP, index=0)])
    graph = asyncio.run(BridgingExtractor(db=embedded, **options).run(chunks))
    assert "ON" in [edge.type for edge in graph.relationships]


def test_the_users_knowledge_wins_over_the_model(embedded, options, tmp_path):
    (table := tmp_path / "a.csv").write_text("part,whole\nroof,van\n")
    with Resolver(embedded, statements=True, **options) as resolver:
        assert ends(resolver.resolve(f"A van came. {HOUSE}")) == [("The roof", "a house")]
        resolver.graph.load(table)
        resolved = resolver.resolve(f"A van came. {HOUSE}")
    assert ends(resolved) == [("The roof", "A van")]
    assert [statement.lemma for statement in resolved.statements] == ["come", "rent", "leak"]
