"""Writing rules: includes, extending, word lists, warnings, checks and differences."""

import json

import pytest
from support import DATA, FORMAT_1, HAUS, HOUSE, everything, pairs

from bridgegraph import Resolver, Review, RuleError, diff_rules, list_rules

SHIP = "We boarded a ferry. The first officer waved, and the stewards smiled. The van was parked."
CREW = """// example: We boarded a ferry. The stewards smiled.
// language: en
// relation: crew_of
// priority: 0
@anaphor
  @definite @head_in(crew)
WITH a
@antecedent
  AND c.lemma = 'en:ferry'
@nearest
"""


@pytest.fixture
def rules(tmp_path):
    def write(**files):
        for name, text in files.items():
            path = tmp_path / "mine" / (name if "." in name else f"{name}.cypher")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return tmp_path / "mine"

    return write


def links(db, text, folder, **options):
    with Resolver(db, rules=folder, store=False, **options) as resolver:
        return pairs(resolver.resolve(text))


def test_a_word_list_beside_a_rule_is_used_and_leaves_no_trace(db, rules, cli):
    words = "# who works aboard\r\nStewards\r\nfirst officer\r\n"
    folder = rules(crew=CREW, **{"lexicons/en/crew.txt": words})
    before = everything(db)["IN_LEXICON"]
    with Resolver(db, rules=folder, relations="crew_of") as resolver:
        found = resolver.resolve(SHIP, id="ship")
        assert [(x.anaphor.text, x.relation) for x in found.links] == [
            ("The first officer", "crew_of"),
            ("the stewards", "crew_of"),
        ]
        stops = {x["rule"]: x["needs"] for x in resolver.explain("ship", "van")[0]["stopped"]}
        assert stops["crew"] == "Its head is in the list crew"
    assert everything(db)["IN_LEXICON"] == before
    assert ":crewof" in cli("resolve", "--as-stored", "--format", "conllu", "--db", db)[1]
    rules(**{"lexicons/en/crew.txt": "vehicle.n.01\n"})
    assert links(db, SHIP, folder) == [("The van", "a ferry", "crew")]
    with pytest.raises(RuleError, match="crew.txt: WordNet 3.0 has no sense vehicle.n.09"):
        links(db, SHIP, rules(**{"lexicons/en/crew.txt": "vehicle.n.09"}))


def test_a_rule_extends_another(embedded, rules):
    text = "We rented a house. A roof leaked. We saw a shed. The tin roof shone."
    assert links(embedded, text, ()) == []
    extension = (
        "// extends: building_part\n// drop: @no_noun\n// drop: It is definite or a bare plural\n"
        "// drop: @new_head\n// drop: List A: if it is definite, its head is new\n"
        "  // The antecedent is no shed\n  @no_shed\n"
    )
    conditions = "@no_shed:\n  AND c.lemma <> 'en:shed'\n"
    folder = rules(**{"en/building_part": extension, "own.conditions": conditions})
    assert links(embedded, text, folder, parameters={"window": 3}) == [
        ("A roof", "a house", "building_part"),
        ("The tin roof", "a house", "building_part"),
    ]
    [own], [bundled] = (
        list_rules(language="en", only="building_part", rules=x) for x in (folder, ())
    )
    assert (own.confidence, own.relation) == (bundled.confidence, "part")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "@anaphor\n  @definit\n@nearest",
            "no condition is named @definit; did you mean @definite",
        ),
        ("@anaphor\n  @head_in\n@nearest", "@head_in takes an argument"),
        ("// extends: building_prt\n", "did you mean building_part"),
        ("// extends: role\n// drop: It is blue\n", "no condition 'It is blue' to drop"),
        ("// extends: role\n// replace: @connected with @genitive\n", "does not use what"),
        ("// extends: role\n  AND z.form = 'name'\n", "no stage with z"),
        ("// extends: mine\n", "no rule 'mine'"),
    ],
)
def test_a_faulty_composition_is_named(text, message, rules):
    with pytest.raises(RuleError, match=f"mine.cypher: .*{message}"):
        list_rules(rules=rules(mine=text))


def test_a_printed_rule_is_plain_and_replaces_only_its_own_language(embedded, rules, cli):
    printed = cli("kg", "rules", "building_part", "--lang", "en")[1]
    assert "@" not in printed
    with Resolver(embedded, store=False) as resolver:
        expected = list(resolver.resolve_texts([HOUSE, HAUS]))
    for text in (printed, printed.replace("// language: en\n", "")):
        with Resolver(embedded, rules=rules(building_part=text), store=False) as resolver:
            assert list(resolver.resolve_texts([HOUSE, HAUS])) == expected


def test_rule_files_of_the_first_release_work(embedded, caplog):
    found = links(embedded, HOUSE, FORMAT_1 / "rules")
    assert (found, caplog.messages) == ([("The roof", "a house", "old_part")], [])


def test_rules_can_ask_about_entities(db, rules):
    salient = """// priority: 0
@anaphor
  @definite @not_coreferent
WITH a
MATCH (c:Markable)-[:MENTIONS]->(e:Entity)
WHERE c.batch = $batch AND c.doc = a.doc AND c.end_char <= a.start_char
RETURN a.id AS anaphor, c.id AS antecedent, e.mentions AS score, e.name AS name
"""
    text = "Marta Quill bought a piano. She sang and she played. The piano shone. The tuner left."
    with Resolver(db, rules=rules(salient=salient), only="salient") as resolver:
        found = resolver.resolve(text)
        assert [stored.to_dict() for stored in resolver.stored()] == [found.to_dict()]
    assert [(x.anaphor.text, x.evidence) for x in found.links] == [
        ("The tuner", {"name": "Marta Quill"})
    ]


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("(crew)", "(crwe)", "no lexicon 'en:crwe'. Did you mean 'en:crew'?"),
        ("c.lemma = 'en:ferry'", "c.determiner = 'definit'", "Did you mean 'definite'?"),
        ("c.lemma = 'en:ferry'", "c.role IN ['object', 'subjekt']", "Did you mean 'subject'?"),
        ("en:ferry", "Ferry", "Did you mean 'en:ferry'?"),
        ("c.lemma", "c.lema", "Did you mean 'lemma'?"),
        ("c.lemma = 'en:ferry'", "EXISTS { MATCH (c)-[:HEAD]->(:Lema) }", "Did you mean 'Lemma'?"),
        ("crew_of", "asociative", "Did you mean 'associative'?"),
    ],
    ids=range(7),
)
def test_a_misspelling_is_not_silent(db, old, new, warning, rules, cli, tmp_path):
    (tmp_path / "a.txt").write_text("")
    folder = rules(crew=CREW.replace(old, new), **{"lexicons/en/crew.txt": "steward"})
    assert warning in cli("resolve", tmp_path / "a.txt", "--rules", folder, "--db", db)[2]


def test_no_bundled_rule_gets_a_warning_or_fails_its_check(bundled, rules, cli):
    every = {f"{r.language}/{r.name}": r.text for r in list_rules()}
    status, out, _ = cli("kg", "rules", "--check", rules(**every), "--db", bundled)
    assert (status, [line for line in out.splitlines() if not line.startswith("ok")]) == (0, [])


def test_a_check_runs_the_example_and_names_what_differs(embedded, rules, cli):
    folder = rules(
        crew=CREW,
        idle=CREW.replace("en:ferry", "en:boat"),
        odd=CREW.replace("c.lemma =", "substring(c.lemma, 0, 8) <> '' AND c.lemma ="),
        **{"lexicons/en/crew.txt": "steward"},
    )
    status, out, _ = cli("kg", "rules", "--check", folder, "--format", "jsonl", "--db", embedded)
    found = {x["name"]: x for x in map(json.loads, out.splitlines())}
    assert (status, found["crew"]["problems"]) == (1, [])
    assert found["crew"]["finds"] == [["The stewards", "a ferry"]]
    assert found["idle"]["problems"] == ["it finds nothing in its example"]
    assert "`substring` counts from 0" in found["odd"]["problems"][0]


def test_a_diff_lists_and_marks_what_an_edit_does(db, rules, cli):
    folder = rules(
        crew=CREW,
        **{
            "lexicons/en/crew.txt": "steward",
            "en/building_part": "// extends: building_part\n  AND false",
        },
    )
    with Resolver(db) as resolver, Review(db) as review:
        resolver.resolve(SHIP, id="ship")
        list(resolver.resolve_files(DATA / "rent.tsv"))
        review.reject("ship", (SHIP.index("the stewards"), SHIP.index(" smiled")), by="anna")
    before = everything(db)
    found = diff_rules(folder, gold=DATA / "rent.tsv", db=db)
    assert [[(x["anaphor"], x["right"]) for x in found[side]] for side in ("gained", "lost")] == [
        [("the stewards", False)],
        [("The roof", True)],
    ]
    out = cli("resolve", "diff", "--against", folder, "--db", db)[1]
    assert "The roof leaked ." in out
    assert "1 gained, 1 lost (0 right, 1 wrong), 0 kept, in 2 documents." in out
    assert everything(db) == before
