"""Entities from the rules: the passes, names, and their place in the graph."""

import json
import subprocess
import sys
import threading

import pytest
from support import DATA, HOUSE, ROOT

from bridgegraph import Graph, Resolver, RuleError, evaluate, list_rules

PIANO = "Marta Quill bought a villa in Leeds. She loved it. The roof leaked."


def chains(resolution):
    return [[m.text for m in e.mentions] for e in resolution.entities if len(e.mentions) > 1]


EXPECTED = {
    "turn": ["Marta Quill", "I"],
    "tag": ["the standby pump", "P-101B"],
    "known_alias": ["The feed pump", "P-101A"],
    "full_name": ["Marta Quill", "Marta Quill"],
    "middle_name": ["Marta Louise Quill", "Marta Quill"],
    "same_name": ["Leeds", "Leeds"],
    "same_date": ["Monday", "Monday"],
    "titled_name": ["Marta Quill", "Mrs. Quill"],
    "same_words": ["pianos and harps", "pianos and harps"],
    "apposition": ["Marta Quill", "the pianist"],
    "predicate": ["Marta Quill", "a pianist"],
    "acronym": ["The World Health Organization", "the WHO"],
    "short_name": ["Marta Quill", "Quill"],
    "named_speaker": ["I", "Marta Quill"],
    "speaker": ["I", "my"],
    "same_head": ["an old piano", "The piano"],
    "he_she": ["Marta Quill", "She"],
    "they": ["The guests", "They"],
    "it": ["a piano", "It"],
    "pronoun": ["Der Bäcker", "Er"],
}


def test_each_pass_alone_joins_its_example(db, tmp_path):
    (tmp_path / "plant.csv").write_text("part,whole,aliases\nfeed pump,boiler,P-101A\n")
    with Graph(db) as graph:
        graph.load(tmp_path / "plant.csv")
    rules = {rule.name: rule for rule in list_rules(coreference=True)}
    assert rules.keys() == EXPECTED.keys()
    for name, rule in rules.items():
        with Resolver(db, only=name, store=False) as resolver:
            assert chains(resolver.resolve(rule.example)) == [EXPECTED[name]], name


APART = [
    "We saw a red car. The blue car was faster.",
    "One study found no effect. Another study did.",
    "We bought a piano. It is hard to move furniture.",
    "Marta Quill is not a pianist.",
    "Mr. Berg waited. She left.",
    "We crossed the Gulf of Mexico. Texas was hot.",
    "Der Bäcker schlief. Es regnete.",
    "Die Mühle brannte. Er lachte.",
]


def test_what_does_not_agree_stays_apart(embedded):
    with Resolver(embedded, store=False) as resolver:
        assert [(r.text, chains(r)) for r in resolver.resolve_texts(APART) if chains(r)] == []


def test_a_name_does_not_end_at_a_possessor(embedded):
    with Resolver(embedded, store=False) as resolver:
        result = resolver.resolve("The guards at the girl's school left. They were tired.")
    assert [e.name for e in result.entities if len(e.mentions) > 1] == ["the guards"]


def test_german_and_speakers(embedded):
    texts = [
        "Anna Berg kaufte ein altes Haus. Im Haus stand Wasser. Frau Berg weinte.",
        "Anna Berg: I sold it.\n\nTom Lee: I know.\n\nAnna Berg: I am sorry.",
    ]
    with Resolver(embedded, store=False) as resolver:
        german, dialogue = resolver.resolve_texts(texts)
    assert chains(german) == [["Anna Berg", "Frau Berg"], ["ein altes Haus", "Im Haus"]]
    assert chains(dialogue) == [["Anna Berg", "I", "Anna Berg", "I"], ["Tom Lee", "I"]]


def test_entities_have_names_and_types_and_links_have_prepositions(db, cli):
    with Resolver(db) as resolver:
        found = resolver.resolve(PIANO, id="a")
        assert [stored.to_dict() for stored in resolver.stored()] == [found.to_dict()]
        query = "MATCH (a:Entity)-[r:RELATES_TO]->(b:Entity) RETURN a.name, r.preposition, b.name"
        related = [list(row.values()) for row in resolver.graph.query(query)]
    assert related == [["the roof", "of", "a villa"]]
    named = {e.name: (e.type, len(e.mentions)) for e in found.entities}
    assert (named["Marta Quill"], named["Leeds"]) == (("person", 2), ("place", 1))
    [link] = found.links
    assert (link.preposition, link.antecedent.entity, link.status) == ("of", "e2", "proposed")


RULE = """// preposition: {}
MATCH (a:Markable), (c:Markable) WHERE a.head = 'roof' AND c.head = 'it' AND a.batch = $batch
  AND c.batch = $batch
RETURN a AS anaphor, c AS antecedent, 1 AS score
"""


def test_a_pronoun_antecedent_is_shown_with_its_name(db, cli, tmp_path):
    (tmp_path / "a.txt").write_text(PIANO)
    (rule := tmp_path / "mine.cypher").write_text(RULE.format("on"))
    out = cli("resolve", tmp_path / "a.txt", "--rules", rule, "--only", "mine", "--db", db)[1]
    assert "on it (a villa)" in " ".join(out.split())
    out = cli(
        "kg", "query", "hanging_on", "--param", "word=villa", "--format", "jsonl", "--db", db
    )[1]
    assert (json.loads(out)["antecedent"], json.loads(out)["entity"]) == ("it", "a villa")
    rule.write_text(RULE.format("upon"))
    with pytest.raises(RuleError, match="its preposition must be among"):
        Resolver(db, rules=rule)


@pytest.mark.parametrize("system", ["paper", "svm-rules", "vieira-poesio"])
def test_every_system_has_entities(embedded, system):
    with Resolver(embedded, system=system, store=False) as resolver:
        assert ["Marta Quill", "She"] in chains(resolver.resolve(PIANO))


def test_a_users_coreference_rule_joins_but_never_the_two_ends_of_a_link(embedded, tmp_path):
    (tmp_path / "all.cypher").write_text(
        "// relation: coreference\nMATCH (a:Markable), (c:Markable) WHERE c.position = 1 "
        "RETURN a AS anaphor, c AS antecedent, 1 AS score"
    )
    with Resolver(embedded, rules=tmp_path, store=False) as resolver:
        found = resolver.resolve(HOUSE)
    assert (chains(found), len(found.links)) == ([["We", "a house"]], 1)


def names(graph):
    return {row["name"]: row["documents"] for row in graph.query("shared_names")}


def test_documents_share_a_name_for_as_long_as_one_has_it(db):
    with Resolver(db) as resolver:
        list(
            resolver.resolve_texts(
                [{"id": "a", "text": PIANO}, {"id": "b", "text": "We flew to Leeds."}]
            )
        )
        assert names(resolver.graph) == {"Leeds": 2, "Marta Quill": 1}
        resolver.resolve("It rained in Leeds.", id="a")
        resolver.graph.remove("b")
        assert [row["t"] for row in resolver.graph.query("MATCH (n:Name) RETURN n.text AS t")] == [
            "Leeds"
        ]
        resolver.graph.remove("a")
        assert not resolver.graph.query("MATCH (n:Name) RETURN n").rows


@pytest.mark.parametrize("db", ["neo4j"], indirect=True)
def test_writers_at_once_lose_no_mention_of_a_popular_name(db):
    places = ["Leeds", "York", "Paris", "London"]

    def work(number):
        text = " ".join(f"We flew to {place}." for place in places[number:] + places[:number])
        with Resolver(db) as resolver:
            for turn in range(4):  # the later turns replace
                resolver.resolve(text, id=f"{number}-{turn % 2}")

    work(0)
    threads = [threading.Thread(target=work, args=[number]) for number in range(4)]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
    with Graph(db) as graph:
        assert names(graph) == dict.fromkeys(places, 8)


def test_coreference_is_scored(embedded, tmp_path):
    """Gold has {a house, It}. Adding "We" to it gives MUC 2/3, B³ 8/13 and CEAF-e 4/5."""
    with Resolver(embedded, store=False) as resolver:
        [found] = resolver.resolve_files(DATA / "rent.tsv")
    item = found.to_dict()
    [house] = [entity for entity in item["entities"] if len(entity["mentions"]) == 2]
    house["mentions"].append({"start": 0, "end": 2, "head_start": 0})
    (tmp_path / "p.jsonl").write_text(json.dumps(item))
    scores = evaluate(DATA / "rent.tsv", predictions=tmp_path / "p.jsonl")["coreference"]
    assert [scores[name]["f1"] for name in ("muc", "b3", "ceafe")] == [66.7, 61.5, 80.0]
    assert scores["conll"] == 69.4


def test_the_walk_across_documents():
    out = subprocess.check_output(
        [sys.executable, ROOT / "examples/across_documents.py"], text=True
    )
    assert {"Leeds: 2", "York: 1", "estate-agent: the roof of a house"} <= set(out.splitlines())
