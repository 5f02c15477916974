"""`resolve diff` and `kg rules --check`, for Python programs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cypher import files
from kg.api import Graph, store_of
from kg.languages import DEFAULT
from kg.languages.detection import detect
from kg.rules.checking import engine_differences, misspellings
from kg.rules.files import CONSTRAINT, RULE_SYSTEMS, Rule, user_rules
from kg.rules.lexicons import own_lexicons
from kg.store import Store, documents
from kg.support.errors import InputError, RuleError
from kg.support.paths import PathLike, Paths, as_list
from resolver.analysis.document import Document
from resolver.evaluation.difference import difference
from resolver.formats.corpus import read_gold
from resolver.formats.reading import Reader
from resolver.formats.record import Record
from resolver.pipeline.building import build_pipeline
from resolver.pipeline.gathering import try_out
from resolver.settings import Settings
from resolver.systems.rules import RuleSystem, make_system


def diff_rules(
    rules: Paths = (),
    *,
    against: Paths = (),
    ids: Paths = (),
    gold: Paths = (),
    system: str = "rules",
    parameters: Mapping[str, Any] | None = None,
    db: PathLike | None = None,
) -> dict[str, Any]:
    """The links that `rules` gain and lose in stored documents, against the bundled rules.

    Each is marked `right` or not where `gold`, or else a reviewer's decision, says.
    """
    if system not in RULE_SYSTEMS:
        raise InputError(f"The systems of rules are {' and '.join(RULE_SYSTEMS)}, not {system!r}.")
    before = make_system(Settings.of({"system": system, "rules": against}))
    after = make_system(Settings.of({"system": system, "rules": rules, "parameters": parameters}))
    corpus = {g.document.id: g for g in read_gold(as_list(gold), Reader())} if gold else {}
    with Graph(db) as graph:
        store = store_of(graph)
        stored = documents.stored(store, [*map(str, as_list(ids))] or graph.documents())
        if not stored:
            raise InputError(f"{store.location} holds no documents; `resolve` stores some.")
        if corpus and not any(row["id"] in corpus for row in stored):
            raise InputError("No gold document has the id of a stored one.")
        after.check(store)
        return difference(store, before, after, stored, corpus)


def check_rules(rules: Paths, *, db: PathLike | None = None) -> list[dict[str, Any]]:
    """For each rule, what it `finds` in its example, and its `problems`."""
    settings = Settings.of({"rules": rules})
    reports, lexicons = [], own_lexicons(settings.rules)
    with Graph(db) as graph:
        store = store_of(graph)
        for rule in (rule for folder in settings.rules for rule in user_rules(folder)):
            warnings = misspellings(store, [rule], lexicons)
            problems = [text.removeprefix(f"{rule.path}: ") for text in warnings]
            problems += engine_differences(rule)
            spoken = detect(rule.example, str(rule.path)) if rule.example else DEFAULT
            language = rule.language or spoken
            system = RuleSystem(settings, {language: _with_coreference(rule, language)})
            try:
                links = _in_example(system, rule, language, store)
                # A rule for both languages has its example in one.
                is_due = language == spoken or _names_language(rule)
                # What a rule on concepts finds depends on which ones are loaded.
                if not links and is_due and not rule.uses_concepts:
                    cause = (
                        "it finds nothing in its example" if rule.example else "it has no example"
                    )
                    problems.append(cause)
            except RuleError as error:
                links = []
                problems.append(str(error).removeprefix(f"{rule.path}: "))
            about = {"name": rule.name, "language": rule.language, "path": str(rule.path)}
            reports.append(about | {"finds": links, "problems": problems})
    return reports


def _names_language(rule: Rule) -> bool:
    return "language" in files.parse(rule.text).header or rule.path.parent.name == rule.language


def _with_coreference(rule: Rule, language: str) -> list[Rule]:
    if rule.kind == CONSTRAINT:
        return [rule]
    usual = make_system(Settings())
    coreference = [] if rule.is_coreference else usual.coreference_rules[language]
    return [rule, *coreference, *usual.constraints[language]]


def _in_example(system: RuleSystem, rule: Rule, language: str, store: Store) -> list[list[str]]:
    pipeline = replace(build_pipeline(store=False), system=system)
    example = [Record(Document("example", rule.example.replace("\\n", "\n"), language))]
    if rule.kind == CONSTRAINT:
        [(_, draft)] = try_out(store, system.gather, pipeline.analysed(store, example))
        markables = draft.analysis.markables
        return [[markables[at].text for at in sorted(pair)] for pair in draft.limits.kept_apart()]
    [(_, outcome)] = pipeline.run(store, example)
    resolution = outcome.resolution()
    if rule.is_coreference:
        return [[m.text for m in e.mentions] for e in resolution.entities if len(e.mentions) > 1]
    return [[link.anaphor.text, link.antecedent.text] for link in resolution.links]
