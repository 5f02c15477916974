"""Every bundled rule fires on its example, and each of its conditions can stop it."""

import json
from dataclasses import replace

import pytest
from support import DATA

from bridgegraph import Resolver, list_rules
from cypher.conditions import conditions
from kg.store import open_store
from kg.store.neo4j.planner import with_planner_hints
from resolver.analysis.batch import Batch, markable_id
from resolver.analysis.document import Analysis, Document, NamedEntity, Token
from resolver.analysis.markables import extract
from resolver.explaining.explainer import stopped_by
from resolver.storage.writing import write_documents
from resolver.systems.proposing import propose, run_rule

# Those on concepts need the user's knowledge, and are tested with it in test_own_knowledge.py.
RULES = {
    r.path: r for system in ("paper", "rules") for r in list_rules(system) if not r.uses_concepts
}.values()
PAPER = {(rule.language, rule.name): rule for rule in list_rules("paper")}

# The heads of the anaphor and the antecedent in each rule's example.
EXPECTED = {
    "en": {
        "building_part": "roof house",
        "relative": "husband Lee",
        "gpe_job_title": "minister Japan",
        "role": "chairman Microsoft",
        "percentage": "percent farms",
        "set_member": "Some guests",
        "repeated_argument": "residents town",
        "subject_argument": "Participants conference",
        "alternative": "fruit apples",
        "body_part": "knee Tom",
        "comparison": "study study",
        "country_part": "army Peru",
        "ellipsis": "others guests",
        "high_connectivity": "author book",
        "relative_time": "day Monday",
        "other_kind": "fruit Apples",
        "ordinal": "group groups",
        "dateline": "week May",
        "weekday": "Friday May",
        "home": "home Tom",
        "topic": "suburbs city",
        "substitute": "one scarf",
        "subset": "guests guests",
    },
    "de": {
        "building_part": "Keller Haus",
        "relative": "Tochter Berg",
        "gpe_job_title": "Finanzminister Italien",
        "role": "Vorsitzende CDU",
        "percentage": "Prozent Wähler",
        "set_member": "Einige Gäste",
        "repeated_argument": "Bewohner Dorf",
        "subject_argument": "Mitglieder Ausschuss",
        "country_part": "Westküste Japan",
        "high_connectivity": "Autor Buch",
        "political_topic": "Debatte Gesetz",
        "unique_connectivity": "Autor Buch",
        "compound_modifier": "Brückenbau Brücke",
        "genitive_argument": "Autor Buch",
        "place_part": "Küste Hamburg",
        "alternative": "Früchte Äpfel",
        "comparison": "Studie Studie",
        "ellipsis": "anderen Gäste",
        "body_part": "Knie Berg",
    },
}


def a(**changes):
    return {"a": changes}


def c(**changes):
    return {"c": changes}


OTHER_HEAD = {"lemma": "thing", "term": "thing"}
# For each condition, by its comment: a change to the anaphor (a), the antecedent (c) or the other
# mention of the noun (m) that breaks it. A dict by rule name says where the change differs.
BREAKS = {
    "List A: it contains no other noun phrase": a(embeds=True),
    "List A: it has no adjective or adverb in the comparative": a(comparative=True),
    "List A: it has no comparative marker": a(modifiers=["other"]),
    "List A: if it is definite, its head is new": a(determiner="definite", repeated=True),
    "Candidate: it is neither a pronoun nor a name": a(form="name"),
    "Candidate: it is definite": a(determiner="indefinite"),
    "Candidate: its head is new": a(repeated=True),
    "Candidate: it contains no other noun phrase": a(embeds=True),
    "It is a common noun phrase": a(form="name"),
    "It is a percentage": a(form="number"),
    "It is a number or an indefinite pronoun": a(form="pronoun"),
    "It is a subject": a(role="object"),
    "It is definite": a(determiner="demonstrative"),
    "It is definite or a bare plural": a(determiner="none", number="singular"),
    "It is definite or a subject": a(determiner="none", number="plural", role="object"),
    "It is not demonstrative": a(determiner="demonstrative"),
    "It is no coordination": a(coordinated=True),
    "It is no date or sum": a(entity="DATE"),
    "It is not a time": a(entity="TIME"),
    'It is not "each other"': a(modifiers=["each"]),
    "It is not left to subject_argument": a(role="subject", lemma="participant"),
    "It contains no other noun phrase": a(embeds=True),
    "It has no indefinite determiner": a(modifiers=["a"]),
    "It occurs only once in the document": a(mentions=2),
    "It refers: it is no predicate or apposition": a(role="predicate"),
    "It refers: it is no predicate, apposition or noun modifier": a(role="predicate"),
    'It says "other"': a(modifiers=[]),
    'It says "other", or has a comparing word and no standard of its own': a(
        modifiers=["different"], has_pp=True
    ),
    'It says "next", "following" or "previous"': a(modifiers=["first"]),
    "It is a compound that begins with the antecedent's head": c(**OTHER_HEAD),
    # Where list A comes first, only an indefinite gets this far with an old head.
    "Its head is new": {
        "": a(repeated=True),
        **dict.fromkeys(
            ("building_part", "gpe_job_title", "role", "subject_argument"),
            a(repeated=True, determiner="none", number="plural"),
        ),
    },
    "Its head takes arguments": {
        "relative": a(lemma="son"),  # a ratio at the threshold is not above it
        "": a(lemma="owner"),
        "de-genitive_argument-extended": a(lemma="keller"),
        "de": a(lemma="besitzer"),
    },
    "Its head is an act, an event, a message or a person": a(lemma="wahl"),
    "Its head is a person": a(lemma="bewohner"),
    "No noun modifies it": a(has_noun=True),
    "No adjective modifies it": a(has_adjective=True),
    "No prepositional phrase modifies it": a(has_pp=True),
    "No country modifies it": a(modifiers=["egyptian", "italienisch"]),
    "No name modifies it": a(has_name=True),
    "No clause restricts it": a(has_clause=True),
    "No possessor, clause or apposition says what it belongs to": a(has_possessor=True),
    "No rule of its own covers its head": {
        "": a(lemma="roof"),
        "country_part": a(lemma="minister"),
        "de": a(term="küste"),
    },
    "Nothing that follows it says what it belongs to": a(has_clause=True),
    "The same noun occurs in the document": None,  # the anaphor itself always does
    "There it has a prepositional phrase, a possessor or a name": {"m": {"has_pp": False}},
    "The two heads are connected": c(**OTHER_HEAD),
    "The antecedent is a building, or the two are strongly connected": c(**OTHER_HEAD),
    "The two are strongly connected": {
        "": c(lemma="note"),
        "subject_argument": c(lemma="talk"),
        "de": c(lemma="zettel"),
    },
    "The antecedent is not a time": {"": c(lemma="year"), "de": c(lemma="tag")},
    "The antecedent precedes it": c(end_char=10_000),
    "The antecedent is within the window": "window",
    "The antecedent is in an earlier sentence": a(sentence=0),
    "The antecedent is in the first sentence": a(sentence=2) | c(sentence=1),
    "The antecedent modifies another percentage": c(governor="half"),
    'The antecedent follows "of"': c(preposition="in"),
    'The antecedent is a genitive, or follows "von"': c(role="prepositional", preposition="in"),
    "The antecedent is plural": c(number="singular"),
    "The antecedent is a subject or an object": c(role="prepositional"),
    "The antecedent's head is an argument of that noun": c(**OTHER_HEAD),
    "The antecedent is a person": c(entity="ORG"),
    "The antecedent is not a relative": c(lemma="son"),
    'The antecedent is a person, a name but not of a place, or a personal pronoun but not "du"': c(
        entity="", form="pronoun", lemma="du"
    ),
    "The antecedent is a geopolitical entity": c(entity="LOC"),
    "The antecedent is a country": c(term="alpen"),
    "The antecedent is a proper name": c(form="common"),
    "The antecedent is an organisation": c(entity="PERSON"),
    "The antecedent is a noun": c(form="pronoun"),
    "The antecedent is a date or a time": c(entity=""),
    "The antecedent is a name or a definite noun": c(determiner="indefinite"),
    "The antecedent is a part of some set, or a plural": c(modifiers=[], number="singular"),
    "The antecedent is mentioned often": c(mentions=1),
    "The antecedent is not the speaker or the hearer": c(person=1),
    "The antecedent is not itself the rest of something": c(modifiers=["other", "ander"]),
    "The antecedent is not so short as to match by chance": c(term="bau"),
    "The antecedent does not just modify a noun": c(role="modifier"),
    "The antecedent has the same head": c(**OTHER_HEAD),
    "The antecedent is not just one part of a coordination": c(conjunct=True),
    "It is one part of a coordination": a(conjunct=False),
    'It says "other", or is "others"': a(modifiers=[]),
    "It is not left to alternative": a(conjunct=True),
    "It has an ordinal": a(ordinal=False),
    "It is a date or a time": a(entity=""),
    "It is counted from now": a(modifiers=["first"]),
    "It has no date of its own": a(has_number=True),
    "It is not the whole set, or none of it": a(lemma="both"),
    "It is definite, or its head is a person": a(lemma="cost"),
    "Its head is no place, which is more often the same place again": a(lemma="end"),
    "The antecedent is a part of the same coordination": c(parent=7),
    "The antecedent is plural, or has an ordinal too": c(number="singular"),
    "The antecedent is the day of writing": c(role="prepositional"),
    "The antecedent is another date": c(lemma="friday"),
    "The antecedent has one of the commonest heads": c(salience_rank=4),
    "The antecedent has a determiner": c(determiner="none"),
    "The antecedent is singular": c(number="plural"),
    "The antecedent is not left to country_part": c(term="japan"),
    "The antecedent is a place": c(entity="ORG"),
    "It stands within no other phrase": a(parent=0),
    'It is not "unter anderem" or "zum anderen"': a(preposition="unter"),
    "It is not one of a list": a(conjunct=True),
    "No number modifies it": a(has_number=True),
    'It has a modifier, which is not "no"': a(modifiers=["no"]),
    'It says "some", "one", "most", "many" or "each"': a(modifiers=["the"]),
    'The antecedent is a common noun other than "one"': c(lemma="one"),
    "The antecedent has a determiner, or is a name": c(determiner="none"),
    "The antecedent has no clause of its own": c(has_clause=True),
    "The antecedent has no noun or name before its head": c(has_noun=True),
}


def change_for(rule, description):
    if description.startswith("Its head is ") and description not in BREAKS:
        return a(**OTHER_HEAD)
    change = BREAKS[description]
    if isinstance(change, dict) and "" in change:
        return next(change[k] for k in (label(rule), rule.language, rule.name, "") if k in change)
    return change


def analyses():
    found = {}
    for text, language, scheme, sentences, entities, words in json.loads(
        (DATA / "parses.json").read_text("utf-8")
    ):
        document = Document(
            "example",
            text,
            language,
            tokens=tuple(Token(*token) for token in words),
            sentences=tuple(sentences),
            scheme=scheme,
            entities=tuple(NamedEntity(*entity) for entity in entities),
        )
        found[text] = Analysis(document, extract(document), "frozen")
    return found


EXAMPLES = analyses()


def changed(markable, language, changes):
    def ids(name, value):
        if name == "modifiers":
            return [f"{language}:{word}" for word in value]
        return f"{language}:{value}" if name in ("lemma", "term", "governor") else value

    return replace(markable, **{name: ids(name, value) for name, value in changes.items()})


def document_of(name, language, markables):
    """Markables on their own, in sentences with no text."""
    sentences = tuple(range(1 + max(m.sentence for m in markables)))
    words = (Token(0, 0, ""),) * len(sentences)
    document = Document(name, "", language, tokens=words, sentences=sentences)
    return Analysis(document, [replace(m, position=at) for at, m in enumerate(markables)], "frozen")


def in_graph(db, language, documents, work):
    batch = Batch(1, language, documents)

    def run(tx):
        write_documents(tx, batch, [{}] * len(documents))
        return work(tx, batch)

    with open_store(db) as store:
        return store.trial(run)


def proposals(db, rule, documents):
    return in_graph(db, rule.language, documents, lambda tx, batch: propose(tx.run, [rule], batch))


def ends(rule):
    """The example's anaphor and antecedent."""
    heads = EXPECTED[rule.language][rule.name].split()
    markables = [m for m in EXAMPLES[rule.example].markables if not m.coordinated]
    anaphor = [m for m in markables if m.head == heads[0] and not m.embeds][-1]
    return anaphor, [m for m in markables[: markables.index(anaphor)] if m.head == heads[1]][-1]


def label(rule):
    folder = rule.path.parent.name
    return f"{rule.language}-{rule.name}" + ("" if folder == rule.language else f"-{folder}")


@pytest.mark.parametrize("rule", RULES, ids=label)
def test_rule_fires_and_each_condition_stops_it(db, rule):
    example = EXAMPLES[rule.example]
    anaphor, antecedent = ends(rule)
    other = [m for m in example.markables if m.lemma == anaphor.lemma and m.arguments]
    other = [replace(m, end_char=20_000) for m in other if m is not anaphor]

    def variant(name, change):
        parts = zip("cam", [antecedent, anaphor, *other], strict=False)
        markables = [changed(m, rule.language, change.get(key, {})) for key, m in parts]
        return document_of(name, rule.language, markables)

    broken = {}
    for condition in conditions(rule.text):
        if condition.description.startswith(("MATCH", "OPTIONAL")):
            continue
        change = change_for(rule, condition.description)
        if change == "window":
            change = a(sentence=antecedent.sentence + rule.parameters["window"] + 1)
        if change:
            broken[condition.description] = variant(condition.description, change)
    assert len(broken) >= 5
    edge = a(sentence=antecedent.sentence + rule.parameters.get("window", 9))
    documents = [example, variant("at the window's edge", edge), *broken.values()]

    def work(tx, batch):
        rows = run_rule(tx.run, rule, batch.number)
        fired = {row["anaphor"] for row in rows}
        # Naming the condition takes several queries, which one engine is enough for.
        named = broken if "://" not in db else ()
        stops = {name: stopped_by(tx.run, rule, 1, markable_id(name, 1))[0] for name in named}
        return propose(tx.run, [rule], batch), fired, stops

    found, fired, stops = in_graph(db, rule.language, documents, work)
    assert [(p.anaphor, p.antecedent) for p in found[0]] == [
        (anaphor.position, antecedent.position)
    ]
    assert markable_id("at the window's edge", 1) in fired
    assert [name for name in broken if markable_id(name, 1) in fired] == []
    assert {name: stop for name, stop in stops.items() if stop != name} == {}


def test_neo4j_is_told_to_search_a_rules_window_and_not_its_whole_document():
    windowed = [rule for rule in RULES if "window" in rule.parameters]
    hint = "USING INDEX c:Markable(doc, sentence)"
    assert windowed
    assert [label(rule) for rule in windowed if hint not in with_planner_hints(rule.text)] == []


@pytest.mark.parametrize(
    ("language", "name", "far", "near", "winner"),
    [
        ("en", "building_part", {"lemma": "shed"}, {}, "far"),  # the strongest connectivity
        ("en", "building_part", {"lemma": "hut"}, {}, "near"),
        ("en", "relative", {"mentions": 9}, {}, "near"),
        ("en", "relative", {}, {"entity": "", "form": "common", "lemma": "woman"}, "near"),
        ("en", "relative", {}, {"entity": "", "form": "pronoun", "lemma": "she"}, "near"),
        ("en", "gpe_job_title", {"mentions": 2}, {}, "far"),  # the most salient
        ("en", "gpe_job_title", {}, {}, "near"),
        ("en", "role", {"mentions": 2}, {}, "far"),
        ("en", "role", {}, {}, "near"),
        ("en", "percentage", {"mentions": 9}, {}, "near"),
        ("en", "set_member", {}, {"role": "object"}, "far"),  # a subject before an object
        ("en", "set_member", {"role": "object"}, {"role": "object"}, "near"),
        ("en", "subject_argument", {}, {"lemma": "talk"}, "far"),
        ("de", "gpe_job_title", {"mentions": 2}, {}, "far"),
        ("de", "country_part", {"mentions": 2}, {}, "far"),
        ("de", "country_part", {"role": "subject"}, {"mentions": 9}, "far"),
    ],
)
def test_the_papers_ranking(db, language, name, far, near, winner):
    rule = PAPER[language, name]
    anaphor, antecedent = ends(rule)
    markables = [changed(antecedent, language, far), changed(antecedent, language, near), anaphor]
    [[proposal]] = proposals(db, rule, [document_of("d", language, markables)])
    assert proposal.antecedent == ["far", "near"].index(winner)


@pytest.mark.parametrize(("language", "building"), [("en", "villa"), ("de", "hotel")])
def test_a_building_needs_no_connection_and_wins_over_one(db, language, building):
    [rule] = list_rules(language=language, only="building_part")
    anaphor, connected = ends(rule)
    unconnected = changed(connected, language, {"lemma": building, "term": building})
    [[proposal]] = proposals(
        db, rule, [document_of("d", language, [unconnected, connected, anaphor])]
    )
    assert (proposal.antecedent, proposal.evidence["connectivity"]) == (0, 0)


def test_the_english_paper_has_the_values_of_tables_2_and_3():
    found = [(r.name, r.confidence, r.parameters) for r in list_rules("paper", language="en")]
    assert found == [
        ("percentage", 1.0, {"window": 2}),
        ("building_part", 0.5, {"window": 2}),
        ("set_member", 0.467, {"window": 2}),
        ("repeated_argument", 0.464, {"min_ratio": 0.5}),
        ("relative", 0.462, {"window": 2, "min_ratio": 0.5}),
        ("gpe_job_title", 0.447, {}),
        ("role", 0.321, {"window": 4}),
        ("subject_argument", 0.25, {"window": 2, "min_ratio": 0.5}),
    ]


def test_the_german_paper_leaves_out_the_rules_for_indefinites():
    names = [{r.name for r in list_rules(s, language="de")} for s in ("paper", "rules")]
    assert len(names[0]) == 10
    assert {"percentage", "set_member"} <= names[1] - names[0]


def test_every_rule_has_a_full_header_and_a_measured_precision():
    assert all(rule.captures and rule.example and rule.source for rule in RULES)
    for language in ("en", "de"):
        rules = list_rules(language=language)
        assert rules[0].name == "known_part"
        assert [rule.priority for rule in rules] == list(range(len(rules)))
        assert [r.confidence for r in rules] == sorted((r.confidence for r in rules), reverse=True)


def test_a_dropped_rule_makes_links_only_when_it_is_named(embedded):
    *others, rule = list_rules(language="de")
    assert rule.is_dropped

    def proposing(**options):
        with Resolver(embedded, language="de", store=False, **options) as resolver:
            return {link.rule for link in resolver.resolve(rule.example).links}

    assert proposing(skip=[other.name for other in others]) == set()
    assert proposing(only=[rule.name]) == {rule.name}
    assert rule.name not in proposing(skip=[rule.name])
