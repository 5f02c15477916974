"""The commands, as users run them."""

import asyncio
import io
import json
import os
import sys

import pytest
from support import DATA, HAUS, HOUSE, ROOT, write_texts

from bridgegraph import ModelError
from kg.support import downloads

RULE = """// captures: Any phrase, linked to the first of its document.
// relation: attribute
// priority: {priority}
// confidence: 0.7
// parameter: least = 2
MATCH (a:Markable) WHERE a.batch = $batch AND a.position >= $least
WITH a
MATCH (c:Markable) WHERE c.batch = $batch AND c.doc = a.doc AND c.position = 0
RETURN a AS anaphor, c AS antecedent, 1 AS score, c.text AS first
"""


@pytest.fixture
def house(tmp_path):
    (tmp_path / "house.txt").write_text(HOUSE)
    return tmp_path / "house.txt"


def links(out):
    return [link for line in out.splitlines() for link in json.loads(line)["links"]]


def test_an_empty_store_loads_its_knowledge_and_says_so(cli, house, tmp_path):
    status, out, err = cli(
        "resolve", house, "--system", "paper", "--format", "jsonl", "--db", tmp_path / "new"
    )
    result = json.loads(out)
    assert (status, result["links"][0].pop("evidence")["lexicon"]) == (0, "building_part")
    assert "Loading the bundled knowledge for 'en'" in err
    assert [(e["id"], e["name"], e["type"], e["mentions"]) for e in result.pop("entities")] == [
        ("e1", "a house", "place", [result["links"][0]["antecedent"]]),
        ("e2", "the roof", "object", [result["links"][0]["anaphor"]]),
    ]
    assert result == {
        "id": "house",
        "language": "en",
        "text": HOUSE,
        "metadata": {},
        "negated": [],
        "facts": [],
        "statements": [],
        "concepts": [],
        "links": [
            {
                "anaphor": {
                    "start": 19,
                    "end": 27,
                    "head_start": 23,
                    "head_end": 27,
                    "text": "The roof",
                    "entity": "e2",
                },
                "antecedent": {
                    "start": 10,
                    "end": 17,
                    "head_start": 12,
                    "head_end": 17,
                    "text": "a house",
                    "entity": "e1",
                },
                "rule": "building_part",
                "relation": "part",
                "confidence": 0.5,
                "preposition": "of",
                "status": "proposed",
            }
        ],
    }


def test_the_examples_resolve_with_the_bundled_knowledge(cli, bundled):
    paths = [ROOT / "examples" / name for name in ("house.txt", "haus.txt")]
    out = cli("resolve", *paths, "--no-store", "--format", "jsonl", "--db", bundled)[1]
    found = {(x["anaphor"]["text"], x["antecedent"]["text"], x["rule"]) for x in links(out)}
    assert found >= {
        ("The roof", "an old house in Leeds", "building_part"),
        ("another house", "an old house in Leeds", "comparison"),
        ("an die Westküste", "In Portugal", "country_part"),
        ("der Innenminister", "In Portugal", "gpe_job_title"),
        ("Der Ehemann", "Maria Costa", "relative"),
    }


def test_the_table_shows_each_link_in_its_sentence(cli, embedded, monkeypatch):
    text = HOUSE.replace("leaked", "leaked \x1b[31m[bold]badly")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode() + b" " * 50)))
    out = cli("resolve", "-", "--db", embedded)[1]
    assert all(
        part in out for part in ("stdin (en)", "[The roof] leaked", "[bold]", "building_part")
    )
    assert "\x1b" not in out


def test_bad_files_are_named_and_the_others_resolved_in_order(cli, db, house, tmp_path):
    (tmp_path / "binary").write_bytes(bytes(range(256)))
    (tmp_path / "french.txt").write_text("Nous avons loué une maison. Le toit fuyait tout l'hiver.")
    folder = write_texts(tmp_path / "folder", 1, HAUS)
    (folder / ".hidden").write_text(HOUSE)
    (folder / "picture.png").write_bytes(b"\x89PNG\0\0")
    (folder / "empty.txt").touch()
    names = ["missing", "binary", "french.txt", "folder", "house.txt"]
    status, out, err = cli(
        "resolve", *(tmp_path / n for n in names), "--format", "jsonl", "--db", db
    )
    assert status == 1
    assert [json.loads(line)["id"] for line in out.splitlines()] == ["d0000", "empty", "house"]
    errors = [line for line in err.splitlines() if line.startswith("error: ")]
    assert len(errors) == 3
    for name, cause in (
        ("missing", "No such file"),
        ("binary", "not a text file"),
        ("french.txt", "French"),
    ):
        assert any(f"{name}: " in line and cause in line for line in errors)
    assert "Skipped" in err


def test_an_id_that_is_taken_is_refused_unless_replaced(cli, db, house, tmp_path):
    other = tmp_path / "house.md"
    other.write_text(HAUS)
    assert [cli("resolve", house, "--db", db)[0] for _ in range(2)] == [0, 0]
    status, _, err = cli("resolve", other, "--db", db)
    assert (status, str(house) in err, str(other) in err, "--id" in err) == (1, True, True, True)
    status, _, err = cli("resolve", other, "--replace", "--db", db)
    assert (status, f"Replaced the stored document 'house' from {house}" in err) == (0, True)
    assert (
        json.loads(cli("kg", "query", "documents", "--format", "jsonl", "--db", db)[1])["language"]
        == "de"
    )
    assert cli("kg", "remove", "--all", "--db", db)[0] == 0
    assert "Documents: 0" in cli("kg", "status", "--db", db)[1]


@pytest.mark.parametrize(
    ("priority", "options", "winner"),
    [
        (0, [], "first"),
        (99, [], "building_part"),
        (99, ["--skip", "building_part"], "first"),
        (0, ["--only", "role,building_part"], "building_part"),
        (0, ["--param", "first.least=3"], "building_part"),
        (99, ["--min-confidence", "0.6"], "first"),
    ],
)
def test_users_rules_and_choosing_among_rules(cli, db, house, tmp_path, priority, options, winner):
    (tmp_path / "first.cypher").write_text(RULE.format(priority=priority))
    [link] = links(
        cli("resolve", house, "--rules", tmp_path, *options, "--format", "jsonl", "--db", db)[1]
    )
    assert link["rule"] == winner
    if winner == "first":
        assert (link["relation"], link["confidence"], link["evidence"]) == (
            "attribute",
            0.7,
            {"first": "We"},
        )
    if not options:
        assert "first" in cli("kg", "query", "disagreements", "--db", db)[1]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("WITH a", "WITH a,,", "input"),
        ("1 AS score", "1 AS points", "score"),
        ("1 AS score", "'high' AS score", "must be a number"),
        ("WITH a", "SET a.text = 'x' WITH a", "read-only"),
        ("$least", "$most", "$most"),
        ("attribute", "old friend!", "relation"),
    ],
)
def test_a_faulty_rule_is_reported_with_its_file(cli, db, house, tmp_path, old, new, cause):
    (tmp_path / "faulty.cypher").write_text(RULE.format(priority=1).replace(old, new))
    status, out, err = cli("resolve", house, "--rules", tmp_path, "--db", db)
    assert (status, out) == (1, "")
    assert "faulty.cypher: " in err
    assert cause in err


def test_unknown_names_are_refused(cli, embedded, house):
    for options in (["--only", "nonesuch"], ["--param", "nonesuch=1"], ["--model", "nonesuch"]):
        status, _, err = cli("resolve", house, *options, "--db", embedded)
        assert (status, "nonesuch" in err) == (1, True)


@pytest.fixture
def broken_channel(tmp_path, monkeypatch):
    """A channel of the test's own, whose one package is cut short."""
    monkeypatch.setenv("BRIDGEGRAPH_CACHE", str(tmp_path / "cache"))
    channel = tmp_path / "channel"
    record = {
        "name": "spacy-model-en_core_web_lg",
        "version": "3.8.0",
        "build": "0",
        "build_number": 0,
        "size": 9,
        "depends": [],
        "sha256": "0" * 64,
    }
    for platform, packages in (
        ("noarch", {"spacy-model-en_core_web_lg-3.8.0-0.tar.bz2": record}),
        ("linux-64", {}),
    ):
        (channel / platform).mkdir(parents=True)
        (channel / platform / "repodata.json").write_text(json.dumps({"packages": packages}))
    (channel / "noarch/spacy-model-en_core_web_lg-3.8.0-0.tar.bz2").write_bytes(b"BZh9 cut")
    monkeypatch.setattr(downloads, "CHANNEL", channel.as_uri())


@pytest.mark.usefixtures("broken_channel")
def test_a_download_starts_inside_an_event_loop_as_in_jupyter():
    async def cell():
        downloads.fetch("spacy-model-en_core_web_lg", "3.8.0", "")

    with pytest.raises(ModelError) as failure:
        asyncio.run(cell())
    assert "event loop" not in str(failure.value)


@pytest.mark.usefixtures("broken_channel")
def test_a_failed_download_is_reported_and_leaves_nothing(cli, embedded, house, tmp_path):
    status, _, err = cli("resolve", house, "--model", "en_core_web_lg", "--db", embedded)
    assert status == 1
    assert "Downloading spacy-model-en_core_web_lg" in err
    assert "Could not download" in err
    assert not [path for path in (tmp_path / "cache/packages").iterdir() if path.is_dir()]


def test_an_output_file_is_not_lost_to_a_failed_run(cli, embedded, house, tmp_path):
    (out := tmp_path / "out.tsv").write_text("good")
    for inputs in ([tmp_path / "missing"], [house, DATA / "rent.tsv"], [out]):
        assert cli("resolve", *inputs, "--format", "webanno", "-o", out, "--db", embedded)[0] == 1
        assert out.read_text() == "good"
    cli(
        "resolve",
        house,
        DATA / "rent.tsv",
        "--format",
        "webanno",
        "-o",
        tmp_path / "all",
        "--db",
        embedded,
    )
    assert sorted(os.listdir(tmp_path / "all")) == ["house.tsv", "rent.tsv"]  # noqa: PTH208


def test_resume_skips_what_is_unchanged_and_still_writes_it(cli, db, tmp_path):
    folder = write_texts(tmp_path / "texts", 3)
    cli("resolve", folder, "--db", db)
    (folder / "d0001.txt").write_text(HAUS)
    for skipped, form in (("2", "jsonl"), ("3", "table")):
        _, out, err = cli("resolve", folder, "--resume", "--format", form, "--db", db)
        assert f"Skipped {skipped} " in err
        assert out == cli("resolve", folder, "--no-store", "--format", form, "--db", db)[1]
    assert "Skipped 0 " in cli("resolve", folder, "--resume", "--param", "window=1", "--db", db)[2]


def test_two_jobs_give_the_same_output(cli, embedded, tmp_path):
    folder = write_texts(tmp_path / "texts", 3, (HOUSE + " ") * 3 + " " * 40_000)
    one, two = (
        cli("resolve", folder, "--jobs", n, "--format", "jsonl", "--db", embedded) for n in (1, 2)
    )
    assert one[:2] == two[:2]
    assert len(links(one[1])) == 3


def test_query_takes_files_parameters_and_piped_statements(cli, embedded, tmp_path, monkeypatch):
    (tmp_path / "q.cypher").write_text("// parameter: x = 1\nRETURN $x AS x, -2 AS y")
    out = cli(
        "kg",
        "query",
        tmp_path / "q.cypher",
        "--param",
        "x==1+1",
        "--format",
        "csv",
        "--db",
        embedded,
    )[1]
    assert out.splitlines() == ["x,y", "'=1+1,-2"]
    monkeypatch.setattr(sys, "stdin", io.StringIO("RETURN ';' AS a; nonesuch; neighbours"))
    status, out, err = cli("kg", "query", "--format", "jsonl", "--db", embedded)
    assert (status, "nonesuch" in err) == (1, True)
    assert [next(iter(json.loads(line).values())) for line in out.splitlines()] == [
        ";",
        "en",
        "en",
        "en",
    ]
    assert "hanging_on" in cli("kg", "query", "--list")[1]


def test_rules_are_listed_and_printed(cli):
    assert "country_part" in cli("kg", "rules", "--lang", "de")[1]
    text = cli("kg", "rules", "role", "--lang", "en", "--system", "paper")[1]
    assert text.splitlines()[0] == (ROOT / "cypher/rules/en/role.cypher").read_text().split("\n")[0]
    assert ("MATCH (a:Markable)" in text, "en:role" in text, "@" in text) == (True, True, False)


@pytest.mark.parametrize("stored", [True, False])
def test_explain_gives_reasons_rivals_and_what_stopped_a_rule(cli, db, tmp_path, stored):
    (path := tmp_path / "shed.txt").write_text(
        "We rented a house. It had a shed. The roof leaked. A husband left."
    )
    if stored:
        cli("resolve", path, "--db", db)
    target = ["explain", "shed" if stored else path, "--db", db]
    [roof] = json.loads(cli("resolve", *target, "--format", "json")[1])
    assert (roof["link"]["antecedent"]["text"], roof["link"]["evidence"]["connectivity"]) == (
        "a shed",
        9,
    )
    assert [(x["antecedent"]["text"], x["why"]) for x in roof["lost"]] == [
        ("a house", "lower score")
    ]
    out = cli("resolve", *target, "husband")[1]
    assert "ratio 0.9" in out
    assert ["relative", "It", "is", "definite"] in [line.split() for line in out.splitlines()]
    assert "no markable" in cli("resolve", *target, "leaked")[2]


@pytest.mark.parametrize(
    ("kinds", "expected"),
    [("part", ["The roof"]), ("time", ["The next day"]), ("no-time,no-part", ["Some"])],
)
def test_links_are_kept_or_dropped_by_kind(cli, bundled, house, kinds, expected):
    house.write_text(f"{HOUSE} The guests came on Monday. Some slept. The next day was dry.")
    run = ("resolve", house, "--no-store", "--format", "jsonl", "--db", bundled, "--relation")
    assert [link["anaphor"]["text"] for link in links(cli(*run, kinds)[1])] == expected
    assert "No kind of link is named 'parts'" in cli(*run, "parts")[2]


def test_the_default_system_can_be_set_and_a_terminal_hears_of_the_judge(
    cli, embedded, house, monkeypatch
):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "--system hybrid finds more" in cli("resolve", house, "--db", embedded)[2]
    monkeypatch.setenv("BRIDGEGRAPH_SYSTEM", "paper")
    assert "finds more" not in cli("resolve", house, "--db", embedded)[2]
    assert "system paper" in cli("kg", "status", "--db", embedded)[1]
