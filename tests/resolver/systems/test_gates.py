"""The test that spares a short text the rules which cannot fire."""

import pytest

from cypher.clauses import clauses
from cypher.tokens import code, keywords
from kg.languages import LANGUAGES
from kg.rules.files import RULE_SYSTEMS, bundled_rules
from resolver.systems.gates import Gate, gate

RULES = [r for s in RULE_SYSTEMS for lang in LANGUAGES for r in bundled_rules(lang, s).values()]
# Those on concepts are left out of a run in another way: where no phrase denotes one.
RULES = [rule for rule in RULES if not rule.uses_concepts]


def on_one_line(rule):
    """Without comments, with spaces around all tokens, and with clauses in small letters."""
    words = [
        text.lower() if word in ("MATCH", "WHERE", "AND", "WITH") else text
        for kind, text, word in keywords(rule)
        if kind not in ("comment", "space")
    ]
    return " ".join(words)


def meaning(found):
    return [[t.text.lower() for t in code(test)] for test in found.tests], found.lexicons


def test_every_bundled_rule_has_a_gate_that_its_layout_does_not_change():
    assert {rule.name for rule in RULES if gate(rule.text, "p_") == Gate()} == set()
    for rule in RULES:
        assert meaning(gate(on_one_line(rule.text), "p_")) == meaning(gate(rule.text, "p_"))
    assert gate(bundled_rules("en", "rules")["building_part"].text, "p_").lexicons


@pytest.mark.parametrize(
    ("where", "tests"),
    [
        (
            "a.batch = $batch AND a.role = '$x' AND a.sentence > $x",
            ["a.role = '$x'", "a.sentence > $p_x"],
        ),
        ("a.batch = $batch AND a.repeated OR a.embeds", []),
        ("a.batch = $batch AND NOT EXISTS { MATCH (a)--(b) WHERE b.id = 'x' AND a.embeds }", []),
    ],
)
def test_only_what_must_hold_of_every_anaphor_is_tested(where, tests):
    assert gate(f"MATCH (a:Markable) WHERE {where} RETURN a", "p_") == Gate(tuple(tests))


def test_clauses_hold_the_whole_query():
    query = "// MATCH\nMATCH (a) OPTIONAL MATCH (a)--(b) WHERE b.x MATCH (c) RETURN a"
    keywords_in_order = ["", "MATCH", "OPTIONAL", "WHERE", "MATCH", "RETURN"]
    assert [clause.keyword for clause in clauses(query)] == keywords_in_order
    assert "".join(clause.text for clause in clauses(query)) == query
