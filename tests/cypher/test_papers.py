"""The papers' own examples, in words of ours with the same structure, on the bundled knowledge."""

from bridgegraph import Resolver

# By the paper's number: the text, then the rule, the anaphor and the antecedent.
EXAMPLES = {
    "en-2": ("Ida was sent to a farmer's house to work. She slept in the basement.", "building_part", "the basement", "a farmer's house"),
    "en-3": ("This raises several questions. One is that nobody has counted the cost.", "set_member", "One", "several questions"),
    "en-7": ("Only 20% of the farms made a profit. Fifteen percent lost money.", "percentage", "Fifteen percent", "the farms"),
    "en-8": ("Teachers and parents waited outside. Some left early.", "set_member", "Some", "Teachers and parents"),
    "en-9": ("We met some residents of the towers. The towers were unsafe. Police let residents in.", "repeated_argument", "residents", "The towers"),
    "en-10": ("The plan was made at a conference. Participants demanded more money.", "subject_argument", "Participants", "a conference"),
    "en-rule-2": ("Ann Lee was arrested. The husband said nothing.", "relative", "The husband", "Ann Lee"),
    "en-rule-3": ("Japan cut its forecast. The prime minister stayed calm.", "gpe_job_title", "The prime minister", "Japan"),
    "en-rule-4": ("Microsoft reported a loss. The chairman resigned.", "role", "The chairman", "Microsoft"),
    "de-6": ("Wir mieteten ein Haus. Die Fenster klemmten.", "building_part", "Die Fenster", "ein Haus"),
    "de-7": ("Martha Berg verreiste. Ihr Ehemann blieb zurück.", "relative", "Ihr Ehemann", "Martha Berg"),
    "de-8": ("Italien lehnt den Plan ab. Der Außenminister reist trotzdem an.", "gpe_job_title", "Der Außenminister", "Italien"),
    "de-10": ("Die SPD hat getagt. Der Vorstand trat zurück.", "role", "Der Vorstand", "Die SPD"),
    "de-12": ("Australien erlebt eine Dürre. Die Regierung verspricht Hilfe.", "country_part", "Die Regierung", "Australien"),
    "de-13": ("Japan meldet ein Beben. Die Westküste wurde geräumt.", "country_part", "Die Westküste", "Japan"),
}  # fmt: skip


def test_the_papers_examples(bundled):
    with Resolver(bundled, system="paper", store=False) as resolver:
        texts = [
            {"id": name, "text": row[0], "language": name[:2]} for name, row in EXAMPLES.items()
        ]
        found = {
            r.id: [(x.rule, x.anaphor.text, x.antecedent.text) for x in r.links]
            for r in resolver.resolve_texts(texts)
        }
    assert {name: links for name, links in found.items() if EXAMPLES[name][1:] not in links} == {}
