"""`--llm-requests` and `--llm-answers`, and training on what comes of them."""

import json

import pytest
from everyday import EVERYDAY, as_gold, write_gold
from stand_in import completion, link, numbers
from support import HOUSE, everything, need

from bridgegraph import Resolver

SHIP = "We sold a ship. The mast broke."


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def answered(request, reply=completion):
    response = {"status_code": 200, "body": reply(request["body"])}
    return {"custom_id": request["custom_id"], "response": response, "error": None}


def write(path, items):
    path.write_text("".join(json.dumps(item) + "\n" for item in items))
    return path


@pytest.fixture
def command(embedded, flags, tmp_path):
    (tmp_path / "texts").mkdir()
    for name, text in (("house", HOUSE), ("same", HOUSE), ("ship", SHIP), ("empty", "Go!")):
        (tmp_path / f"texts/{name}.txt").write_text(text)
    return "resolve", tmp_path / "texts", "--db", embedded, "--lang", "en", *flags


@pytest.fixture
def requests(cli, command, tmp_path):
    assert cli(*command, "--llm-requests", tmp_path / "requests.jsonl")[0] == 0
    return lines(tmp_path / "requests.jsonl")


def test_a_batch_gives_what_a_server_gives(cli, embedded, command, stand_in, tmp_path):
    before = everything(embedded)
    status, output, notice = cli(*command, "--llm-requests", tmp_path / "requests.jsonl")
    assert (status, output, stand_in.bodies, everything(embedded)) == (0, "", [], before)
    assert "Wrote 2 requests, about" in notice
    requests = lines(tmp_path / "requests.jsonl")
    assert {(r["method"], r["url"]) for r in requests} == {("POST", "/v1/chat/completions")}
    answers = write(tmp_path / "answers.jsonl", map(answered, reversed(requests)))
    status, from_file, _ = cli(*command, "--llm-answers", answers, "--format", "jsonl")
    assert (status, stand_in.bodies) == (0, [])
    assert "The mast" in from_file and from_file == cli(*command, "--format", "jsonl")[1]
    again = tmp_path / "again.jsonl"
    cli("resolve", "--from-store", *command[2:], "--llm-requests", again)
    assert lines(again) == requests


def test_a_failed_request_leaves_its_document_out_until_it_is_sent_again(
    cli, command, requests, tmp_path
):
    house, ship = requests
    failed = {"custom_id": ship["custom_id"], "response": None, "error": {"code": "batch_expired"}}
    answers = write(tmp_path / "answers.jsonl", [answered(house), failed])
    status, output, error = cli(*command, "--llm-answers", answers)
    assert status == 1 and "roof" in output and "mast" not in output
    assert "ship.txt: not resolved, as the request failed with 'batch_expired'" in error
    cli(*command, "--llm-answers", answers, "--llm-requests", tmp_path / "again.jsonl")
    assert lines(tmp_path / "again.jsonl") == [ship]
    write(answers, [answered(house), failed, answered(ship)])
    status, output, _ = cli(*command, "--llm-answers", answers)
    assert status == 0 and "mast" in output


def test_an_answer_never_lands_on_a_changed_text(cli, command, requests, tmp_path):
    answers = write(tmp_path / "answers.jsonl", map(answered, requests))
    (tmp_path / "texts/ship.txt").write_text("We sold a barn. The door broke.")
    status, output, error = cli(*command, "--llm-answers", answers)
    assert status == 1 and "door" not in output and "has no answer to its request" in error


def test_the_wrong_file_is_named(cli, command, requests, tmp_path):
    error = cli(*command, "--llm-answers", tmp_path / "requests.jsonl")[2]
    assert "requests.jsonl:1: not a line of a batch's output" in error
    others = write(tmp_path / "others.jsonl", [answered(requests[0]) | {"custom_id": "x"}])
    assert "others.jsonl: it answers none of these" in cli(*command, "--llm-answers", others)[2]


def test_evaluate_writes_and_reads_them_too(cli, embedded, flags, tmp_path):
    gold = write_gold(tmp_path / "gold.jsonl", ["We sold [a ship]1. {The mast}1 broke."])
    command = "resolve", "evaluate", gold, "--db", embedded, *flags, "--format", "json"
    assert cli(*command, "--llm-requests", tmp_path / "requests.jsonl")[:2] == (0, "")
    answers = write(tmp_path / "answers.jsonl", map(answered, lines(tmp_path / "requests.jsonl")))
    assert json.loads(cli(*command, "--llm-answers", answers)[1])["resolution"]["f1"] == 100


def test_the_judge_learns_from_the_output_in_proportion_to_its_confidence(
    cli, embedded, options, stand_in, tmp_path
):
    need("torch")
    # No judge would link the weather to the vehicle, but this model does.
    vehicles = "car bus van truck tractor boat bicycle taxi".split()
    texts = [f"Anna bought a {vehicle}. The weather was fine." for vehicle in vehicles]
    texts += [as_gold("", marked)["text"] for marked in EVERYDAY["en"][:2]]

    wanted = "The weather", "a scooter"

    def learned(probability):
        def reply(body):
            given = [link(2, 1, probability=probability)] if "weather" in numbers(body) else []
            return completion(body, {"links": given})

        stand_in.reply, output, weights = reply, tmp_path / "output.jsonl", tmp_path / "weights"
        settings = options | {"llm_model": str(probability), "min_confidence": 0.01}
        with Resolver(embedded, store=False, **settings) as resolver:
            write(output, (each.to_dict() for each in resolver.resolve_texts(texts)))
        command = "resolve", "train", output, "--db", embedded, "-o", weights
        assert "give --adapt continue" in cli(*command)[2]
        assert cli(*command, "--adapt", "continue", "--size", "small", "--folds", 2)[0] == 0
        with Resolver(embedded, weights=weights, min_confidence=0, store=False) as resolver:
            resolved = resolver.resolve("Tom bought a scooter. The weather was fine.")
        linked = [x for x in resolved.links if (x.anaphor.text, x.antecedent.text) == wanted]
        return sum(x.evidence["probability"] for x in linked)

    assert learned(0.95) > 2 * learned(0.1)
