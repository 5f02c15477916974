"""One entity is one thing, whichever system joins the mentions."""

import re
from bisect import bisect_right

import pytest
from support import need_encoder

from bridgegraph import Resolver, Review, RuleError, check_rules, list_rules
from kg.languages import language

# This rule would make one entity of a whole text.
JOIN_ALL = """// relation: coreference
// priority: 0
MATCH (a:Markable), (c:Markable)
WHERE a.batch = $batch AND c.batch = $batch AND c.doc = a.doc AND c.position < a.position
RETURN a AS anaphor, c AS antecedent, 1 AS score
"""
# For each constraint, a text, and two phrases that only it keeps apart.
APART = {
    "different_names": ("Alan Frost called Brian Frost.", "Alan Frost", "Brian Frost"),
    "different_name_heads": (
        "Marta Quill opened the Marta Quill Library.",
        "Marta Quill",
        "the Marta Quill Library",
    ),
    "different_numbers": ("Three pianos replaced five pianos.", "Three pianos", "five pianos"),
    "different_dates": ("July 20, 1969 was in July.", "July 20, 1969", "July"),
    "different_places": ("York is not New York.", "York", "New York"),
    "different_institutions": ("The Senate wrote to the Assembly.", "The Senate", "the Assembly"),
    "different_genders": ("He saw her.", "He", "her"),
    "different_speakers": ("User: I agree.\nAgent: Thank me.", "I", "me"),
    "quoted_speaker": ('User: I asked. She said "Trust me."\nAgent: Yes, I do.', "User", "me"),
    "different_initials": (
        "Alan B. C. Frost called Alan C. Frost.",
        "Alan B. C. Frost",
        "Alan C. Frost",
    ),
    "speaker_and_hearer": ("User: You win.\nUser: Yes.", "User", "You"),
    "own_possessor": ("Her successor left.", "Her successor", "Her"),
    "own_part": ("Pianos and harps broke.", "Pianos and harps", "Pianos"),
    "one_and_several": ("We met Marta Quill.", "We", "Marta Quill"),
    "people_and_country": ("Americans love America.", "Americans", "America"),
    "person_and_place": (
        "George Washington never lived in Washington.",
        "George Washington",
        "Washington",
    ),
}


def entity_of(resolution, phrase):
    """Of the first mention with these words. A phrase that is not listed is one by itself."""
    mentions = [
        (m.start, e.id) for e in resolution.entities for m in e.mentions if m.text == phrase
    ]
    assert phrase in resolution.text
    return min(mentions)[1] if mentions else phrase


def by_name(resolution):
    return {e.name: [m.text for m in e.mentions] for e in resolution.entities}


def test_each_constraint_stands_over_a_rule_that_joins_everything(db, tmp_path):
    (tmp_path / "all.cypher").write_text(JOIN_ALL)
    bundled = {rule.name for rule in list_rules(constraints=True)}
    assert bundled == APART.keys()
    for name, (text, one, other) in APART.items():
        for skipped, is_joined in ((bundled - {name}, False), (bundled, True)):
            options = {"rules": tmp_path, "only": ["all", "percentage"], "skip": sorted(skipped)}
            with Resolver(db, language="en", store=False, **options) as resolver:
                result = resolver.resolve(text)
            assert (entity_of(result, one) == entity_of(result, other)) == is_joined, name


def test_each_constraint_keeps_something_apart_in_its_example(embedded, tmp_path):
    for rule in list_rules(constraints=True):
        if rule.language == "en" or "/de/" in rule.path.as_posix():
            (tmp_path / rule.language).mkdir(exist_ok=True)
            (tmp_path / rule.language / f"{rule.name}.cypher").write_text(rule.text, "utf-8")
    reports = check_rules(tmp_path, db=embedded)
    assert len(reports) == len(APART) + 1
    assert {r["name"]: r["problems"] for r in reports if r["problems"]} == {}


@pytest.fixture(scope="module", params=["rules", "paper", "small", "base"])
def options(request):
    if request.param in ("rules", "paper"):
        return {"system": request.param}
    for code in ("en", "de"):
        need_encoder(language(code).encoders[request.param])
    return {"size": request.param}


FAMILY = (
    "Clara Voss was a sculptor. Clara Voss was born to Henrik Peter Voss and Ida Voss. "
    "Henrik Voss ran a mill. He sold it in 1902. Voss studied in Paris, where she met Ida."
)
DIALOGUES = [
    "Q. I ask you.\nA. I was out.\nQ. My next question.\nA. My answer.",
    "Ann Lee, MD: I agree.\nTom Wu, CEO: I do not.\nAnn Lee, MD: My view.\nTom Wu, CEO: My view.",
    "<ann> I pushed\n<tom> I pulled\n<ann> My fault\n<tom> My fault",
    "Greta Lind: I rented a flat.\nOmar Said: I bought a van.\n"
    "Lind: My rent rose.\nSaid: My van broke.",
    "Interviewer: I read it.\n\nGuest: I wrote it.\n\nInterviewer: My turn.\n\nGuest: My pleasure.",
    "Speaker 1: I rented a flat.\r\nSpeaker 2: I bought a van.\r\nSpeaker 1: My rent rose.\r\n"
    "Speaker 2: My van broke.",
    "[09:01] ann: I pushed\n[09:02] bob: I pulled\n[09:03] ann: My fault\n[09:04] bob: My fault",
    "**Q:** I read it.\n\n**A:** I wrote it.\n\n**Q:** My turn.\n\n**A:** My pleasure.",
    "Greta: Ich miete ein Haus.\nArzt: Ich kaufe ein Auto.\nGreta: Mein Dach ist alt.\n"
    "Arzt: Mein Motor ist laut.",
]


def test_every_system_tells_people_things_and_speakers_apart(embedded, options):
    with Resolver(embedded, store=False, **options) as resolver:
        family = resolver.resolve(FAMILY)
        german = resolver.resolve("Herr Berg rief Frau Berg an. Anna Lenz grüßte Paul Lenz.")
        missions = resolver.resolve("Gemini 4 flew on June 3, 1965. Gemini 5 flew on August 21.")
        doses = resolver.resolve("The 20 mg dose failed. The 40 mg dose worked.")
        pump = resolver.resolve("She started the spare compressor, K-204B. K-204A stood still.")
        dialogues = list(resolver.resolve_texts(DIALOGUES))
    people = ["Clara Voss", "Henrik Voss", "Ida Voss"]
    assert len({entity_of(family, name) for name in people}) == 3
    assert entity_of(family, "Henrik Voss") == entity_of(family, "Henrik Peter Voss")
    assert len(german.entities) >= 4
    assert all(len(entity.mentions) == 1 for entity in german.entities)
    assert {"Gemini 4", "Gemini 5"} <= by_name(missions).keys()
    assert entity_of(missions, "June 3, 1965") != entity_of(missions, "August 21")
    assert entity_of(doses, "The 20 mg dose") != entity_of(doses, "The 40 mg dose")
    assert by_name(pump)["K-204B"] == ["the spare compressor", "K-204B"]
    assert by_name(pump)["K-204A"] == ["K-204A"]
    for result in dialogues:
        starts = [line.start() for line in re.finditer(r"[^\r\n]+", result.text)]
        turns = [
            [bisect_right(starts, m.start) - 1 for m in entity.mentions if m.text != "you"]
            for entity in result.entities
            if entity.type == "person" and len(entity.mentions) > 1
        ]
        assert turns == [[0, 0, 2, 2], [1, 1, 3, 3]], result.text


def test_every_system_gives_a_quoted_i_to_whoever_is_quoted(embedded, options):
    with Resolver(embedded, store=False, **options) as resolver:
        story = resolver.resolve(
            '"I sold the harp," Marta Quill said. "My arm hurt." Alan Frost nodded.\n\n'
            '"Nobody asked me," he said.'
        )
        chat = resolver.resolve(
            'Greta Lind: I met a plumber. He said, "Call me on Friday."\nOmar Said: My tap drips.'
        )
    assert by_name(story)["Marta Quill"] == ["I", "Marta Quill", "My"]
    assert entity_of(story, "me") == entity_of(story, "he") != entity_of(story, "I")
    assert by_name(chat)["Greta Lind"] == ["Greta Lind", "I"]


def test_every_system_keeps_namesakes_apart(embedded, options):
    with Resolver(embedded, store=False, **options) as resolver:
        couple = resolver.resolve("Mr. Berg called Mrs. Berg. Later Mrs. Berg left.")
        trip = resolver.resolve("Michael Jordan retired. In 1998 he flew to Jordan.")
    assert by_name(couple) == {"Mr. Berg": ["Mr. Berg"], "Mrs. Berg": ["Mrs. Berg"] * 2}
    assert by_name(trip)["Michael Jordan"] == ["Michael Jordan", "he"]


@pytest.mark.parametrize(
    "text",
    [
        "I fixed the tap.\n\nNote: I used tape.\n\nWarning: My tap still drips.",
        "Patient: Ann Lee\nDoctor: Tom Wu\n\nI saw her today. My advice is rest.",
        "Dear Mr. Lee:\n\nI moved.\n\nDear Mrs. Wu:\n\nMy street is quiet.",
        "Dear Anna:\n\nI moved. My street is quiet.",
    ],
)
def test_a_caption_a_field_or_a_greeting_is_no_speaker(embedded, text):
    with Resolver(embedded, store=False) as resolver:
        assert set(by_name(resolver.resolve(text))["I"]) == {"I", "My"}


@pytest.mark.parametrize(
    "text",
    [
        "Anna Berg:\nI agree.\n\nTom Hale:\nI disagree.",
        "Anna Berg  10:02 AM\nI agree.\n\nTom Hale  10:03 AM\nI disagree.",
    ],
)
def test_a_label_may_stand_above_its_turn(embedded, text):
    with Resolver(embedded, store=False) as resolver:
        assert by_name(resolver.resolve(text)) == {x: [x, "I"] for x in ("Anna Berg", "Tom Hale")}


def test_a_wife_is_not_her_husband(embedded):
    english = "Alan Frost was tired. Mrs. Frost waited. Frost slept, and he dreamt."
    german = "Karl Lenz und Petra Lenz kamen. Frau Lenz sprach. Herr Lenz schwieg."
    with Resolver(embedded, store=False) as resolver:
        assert by_name(resolver.resolve(english))["Alan Frost"] == ["Alan Frost", "Frost", "he"]
        assert by_name(resolver.resolve(german)) == {
            "Karl Lenz": ["Karl Lenz", "Herr Lenz"],
            "Petra Lenz": ["Petra Lenz", "Frau Lenz"],
        }


def test_a_persons_merge_stands_over_the_constraints(db):
    text = "Samuel Clemens wrote books. Mark Twain sold books. Mark Twain died."
    with Resolver(db) as resolver:
        assert {"Samuel Clemens", "Mark Twain"} <= by_name(resolver.resolve(text, id="a")).keys()
    with Review(db) as review:
        review.merge("a", (0, 14), (28, 38), by="anna")
    with Resolver(db) as resolver:
        [person] = [e for e in resolver.resolve(text, id="a").entities if e.type == "person"]
    assert (person.name, person.aliases, len(person.mentions)) == (
        "Mark Twain",
        ["Samuel Clemens"],
        3,
    )


def test_a_name_that_fits_two_people_goes_to_the_one_in_view(embedded):
    text = (
        "Alan Frost is a doctor. Frost lives in Leeds. The town is large. The winters are cold. "
        "Brian Frost is a lawyer. Frost lives in York."
    )
    with Resolver(embedded, store=False) as resolver:
        entities = {e.name: e for e in resolver.resolve(text).entities}
    for name, where in (("Alan Frost", "Frost lives in L"), ("Brian Frost", "Frost lives in Y")):
        assert [m.start for m in entities[name].mentions if m.text == "Frost"] == [
            text.index(where)
        ]


def test_aliases_are_stored_and_exported(db, cli):
    text = "The Nordic Patent Institute (NPI) is small. NPI has a board. My aunt works for me."
    with Resolver(db) as resolver:
        result = resolver.resolve(text, id="a")
        assert [stored.to_dict() for stored in resolver.stored()] == [result.to_dict()]
        rows = resolver.graph.query("MATCH (e:Entity) RETURN e.name AS name, e.aliases AS aliases")
    expected = {"Nordic Patent Institute": ["NPI"], "I": []}
    assert {e["name"]: e["aliases"] for e in result.to_dict()["entities"]} == expected
    assert {row["name"]: row["aliases"] for row in rows} == expected
    assert 'skos:altLabel "NPI"@en' in cli("kg", "export", "--db", db)[1]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("We bought a bearing. The bearing broke.", "object"),
        ("We bought a coffee machine. It broke.", "object"),
        ("We had an outage. The outage ended.", "event"),
        ("We met at the Kestrel Hotel. The Kestrel Hotel was full.", "place"),
        ("Wir kauften eine Kaffeemaschine. Sie war teuer.", "object"),
        ("Es gab einen Unfall. Der Unfall war schwer.", "event"),
    ],
)
def test_types(embedded, text, kind):
    with Resolver(embedded, store=False) as resolver:
        assert [e.type for e in resolver.resolve(text).entities if len(e.mentions) > 1] == [kind]


def test_a_users_constraint_holds_and_a_faulty_one_is_named(embedded, tmp_path):
    rule = tmp_path / "by_sentence.cypher"
    opening = (
        "// relation: constraint\nMATCH (a:Markable) WHERE a.batch = $batch RETURN a AS mention"
    )
    rule.write_text(f"{opening}, a.sentence AS value")
    with Resolver(embedded, rules=rule, store=False) as resolver:
        result = resolver.resolve("Marta Quill sold her piano. Marta Quill left.")
    assert [len(entity.mentions) for entity in result.entities] == [2, 1]
    rule.write_text(opening)
    with pytest.raises(RuleError, match="by_sentence.cypher: a constraint must return"):
        Resolver(embedded, rules=rule).resolve("We left.")
