"""Rule files: read them, and choose among them."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from cypher import files, guard, tokens
from kg.languages import LANGUAGES
from kg.languages.base import PREPOSITIONS
from kg.rules.composing import (
    BUNDLED_RULES,
    DERIVED,
    Finder,
    bundled_conditions,
    compose,
    is_composed,
    read_conditions,
)
from kg.support.errors import RuleError
from kg.support.files import read_text

RELATIONS = ("part", "attribute", "set", "comparison", "associative")
COREFERENCE = "coreference"  # the relation of a rule that joins mentions, and makes no link
CONSTRAINT = "constraint"  # that of a rule that keeps mentions apart
BRIDGING = "bridging"  # the kind of every other rule
DROPPED = "dropped"  # the folder of the bundled rules that are too seldom right to make links
RULE_SYSTEMS = ("rules", "paper")


@dataclass(frozen=True)
class Rule:
    name: str
    path: Path
    text: str
    language: str | None  # None for a rule of every language
    captures: str = ""
    example: str = ""
    source: str = ""
    relation: str = "associative"
    priority: float = 100  # the lowest number wins a conflict
    confidence: float = 0.5
    systems: tuple[str, ...] = RULE_SYSTEMS
    parameters: dict[str, Any] = field(default_factory=dict)
    preposition: str | None = None
    precedes_judge: bool = False  # its joins, or its links, come before a judge's

    @property
    def kind(self) -> str:
        """`bridging`, `coreference` or `constraint`."""
        return self.relation if self.relation in (COREFERENCE, CONSTRAINT) else BRIDGING

    @property
    def is_coreference(self) -> bool:
        return self.relation == COREFERENCE

    @cached_property
    def is_bundled(self) -> bool:
        return self.path.is_relative_to(files.ROOT)

    @property
    def is_dropped(self) -> bool:
        return self.is_bundled and self.path.parent.name == DROPPED

    @cached_property
    def uses_entities(self) -> bool:
        return bool({"Entity", "MENTIONS"} & {token.text for token in tokens.code(self.text)})

    @cached_property
    def uses_concepts(self) -> bool:
        return "DENOTES" in {token.text for token in tokens.code(self.text)}

    def standing_alone(self) -> "Rule":
        """With a text that states its language, its priority and its confidence."""
        parsed = files.parse(self.text)
        stated = {"language": self.language, "priority": f"{self.priority:g}"}
        header = parsed.header | stated | {"confidence": self.confidence, DERIVED: None}
        return replace(self, text=files.with_header(header, self.parameters, parsed.query))


def read_rule(path: Path, language: str | None = None) -> Rule:
    return parse_rule(read_text(path), path, language)


def parse_rule(text: str, path: Path, language: str | None = None) -> Rule:
    try:
        parsed = files.parse(text)
        header = parsed.header
        folder = path.parent.name if path.parent.name in LANGUAGES else language
        rule = Rule(
            path.stem,
            path,
            text,
            header.get("language", folder),
            captures=header.get("captures", ""),
            example=header.get("example", ""),
            source=header.get("source", ""),
            relation=header.get("relation", Rule.relation),
            priority=_number(header, "priority", Rule.priority),
            confidence=_number(header, "confidence", Rule.confidence),
            systems=tuple(header.get("systems", "").replace(",", " ").split()) or RULE_SYSTEMS,
            parameters=parsed.parameters,
            preposition=_preposition(header),
            precedes_judge=_precedes_judge(header),
        )
        _check(rule)
    except ValueError as error:
        raise RuleError(f"{path}: {error}") from error
    return rule


def default_preposition(relation: str) -> str | None:
    return None if relation in ("comparison", COREFERENCE, CONSTRAINT) else "of"


def _preposition(header: dict[str, str]) -> str | None:
    given = header.get("preposition", default_preposition(header.get("relation", "")))
    return None if given == "none" else given


def _precedes_judge(header: dict[str, str]) -> bool:
    if header.get("precedes", "judge") != "judge":
        raise ValueError(f"it can precede only the judge, not {header['precedes']!r}")
    return "precedes" in header


def _number(header: dict[str, str], key: str, default: float) -> float:
    try:
        return float(header.get(key, default))
    except ValueError:
        raise ValueError(f"its {key} must be a number, not {header[key]!r}") from None


def _check(rule: Rule) -> None:
    for key, values, allowed in (
        ("preposition", [rule.preposition or "none"], (*PREPOSITIONS, "none")),
        ("language", [rule.language] if rule.language else [], LANGUAGES),
        ("systems", rule.systems, RULE_SYSTEMS),
    ):
        if not set(values) <= set(allowed):
            raise ValueError(f"its {key} must be among {', '.join(allowed)}")
    if not re.fullmatch("[a-z][a-z_]*", rule.relation):
        raise ValueError("its relation must be one word of small letters and _")
    if not 0 <= rule.confidence <= 1:
        raise ValueError("its confidence must lie between 0 and 1")
    if reason := guard.why_not_read_only(rule.text):
        misspelt = guard.misspelt_opening(rule.text)
        raise ValueError(misspelt or f"a rule must be one read-only query, but {reason}")
    if missing := sorted(tokens.parameters(rule.text) - {"batch", *rule.parameters}):
        raise ValueError(f"${missing[0]} has no default; add `// parameter: {missing[0]} = ...`")


def _cypher_files(paths: Iterable[Path]) -> list[Path]:
    return sorted(p for p in paths if p.suffix.lower() == ".cypher" and p.name[0] != ".")


def _bundled_paths(language: str, system: str) -> dict[str, Path]:
    """Those for entities, the paper's and, for `rules`, the extended ones. A later name wins."""
    places = (BUNDLED_RULES, BUNDLED_RULES / language)
    folders = [place / kind for kind in (COREFERENCE, "constraints") for place in places]
    folders.append(BUNDLED_RULES / language)
    if system == "rules":
        folders += [BUNDLED_RULES / language / name for name in ("extended", DROPPED)]
        folders.append(BUNDLED_RULES / "knowledge")
    return {path.stem: path for folder in folders for path in _cypher_files(folder.glob("*"))}


def _finder(language: str, *layers: Mapping[str, Path]) -> Finder:
    """A rule extends one of its own layer or of a later one, but never itself."""

    def find(name: str) -> tuple[str, Finder]:
        at = next((at for at, layer in enumerate(layers) if name in layer), None)
        if at is None:
            near = get_close_matches(name, {n for layer in layers for n in layer}, 1)
            hint = f"; did you mean {near[0]}?" if near else ""
            raise ValueError(f"there is no rule {name!r} for '{language}' to extend{hint}")
        others = {n: path for n, path in layers[at].items() if n != name}
        return read_text(layers[at][name]), _finder(language, others, *layers[at + 1 :])

    return find


@cache
def bundled_rules(language: str, system: str) -> dict[str, Rule]:
    find = _finder(language, _bundled_paths(language, "paper"))
    rules = (
        _composed(read_text(path), path, language, bundled_conditions(language), find)
        for path in _bundled_paths(language, system).values()
    )
    return {rule.name: rule for rule in rules if system in rule.systems}


def _composed(text: str, path: Path, language: str, known: Mapping[str, str], find: Finder) -> Rule:
    try:
        plain = compose(text, language, known, find) if is_composed(text) else text
    except ValueError as error:
        raise RuleError(f"{path}: {error}") from error
    return parse_rule(plain, path, language)


def rule_files(location: Path) -> list[Path]:
    if not location.exists():
        raise RuleError(f"{location}: no such folder of rules")
    paths = [location] if location.is_file() else _cypher_files(location.rglob("*"))
    if not paths and not any(location.glob("lexicons/*/*")):
        raise RuleError(f"{location}: holds no .cypher files")
    return paths


def user_rules(location: Path) -> list[Rule]:
    paths = rule_files(location)
    folder = location.parent if location.is_file() else location
    return [rule for path in paths for rule in users_rule(read_text(path), path, None, [folder])]


def users_rule(
    text: str, path: Path, language: str | None, folders: Iterable[Path] = ()
) -> list[Rule]:
    """One for each language, if it is composed and names none."""
    try:
        stated, composed = files.parse(text).header.get("language"), is_composed(text)
    except ValueError as error:
        raise RuleError(f"{path}: {error}") from error
    language = stated or (path.parent.name if path.parent.name in LANGUAGES else language)
    if not composed or language not in (None, *LANGUAGES):
        return [parse_rule(text, path, language or _evident_language(text, path.stem))]
    rules, faults = [], []
    for code in [language] if language else LANGUAGES:
        places = [place for folder in folders for place in (folder, folder / code)]
        known = {**bundled_conditions(code)}
        for place in places:
            known |= read_conditions(place.glob("*.conditions"))
        neighbours = {p.stem: p for place in places for p in _cypher_files(place.glob("*"))}
        neighbours.pop(path.stem, None)
        bundled = (_bundled_paths(code, system) for system in RULE_SYSTEMS)
        try:
            rules.append(_composed(text, path, code, known, _finder(code, neighbours, *bundled)))
        except RuleError as fault:
            faults.append(fault)
    if not rules:
        raise faults[0]
    return rules


def _evident_language(text: str, name: str) -> str | None:
    """A copy of one language's bundled rule must not take the place of the other's."""
    strings = [token.text[1:] for token in tokens.code(text) if token.kind == "string"]
    used = [code for code in LANGUAGES if any(s.startswith(f"{code}:") for s in strings)]
    return used[0] if len(used) == 1 and name in _bundled_paths(used[0], "rules") else None


def choose(
    system: str,
    folders: Iterable[Path] = (),
    only: Collection[str] = (),
    skip: Collection[str] = (),
    parameters: Mapping[str, Any] | None = None,
    drafts: Iterable[Rule] = (),
    with_dropped: bool = False,
) -> dict[str, list[Rule]]:
    """Each language's rules. A user's rule replaces a bundled one of the same name.

    A dropped rule is among them only if `only` names it, or `with_dropped`.
    """
    users_rules = [*(rule for folder in folders for rule in user_rules(folder)), *drafts]
    users_rules = [rule for rule in users_rules if system in rule.systems]
    available = {
        language: bundled_rules(language, system)
        | {rule.name: rule for rule in users_rules if rule.language in (None, language)}
        for language in LANGUAGES
    }
    everything = [rule for rules in available.values() for rule in rules.values()]
    names = {rule.name for rule in everything}
    if unknown := sorted({*only, *skip} - names):
        raise RuleError(f"No rule is named {unknown[0]!r}. There are: {', '.join(sorted(names))}.")
    settable = {key for r in everything for p in r.parameters for key in (p, f"{r.name}.{p}")}
    if unknown := sorted(set(parameters or {}) - settable):
        raise RuleError(f"No rule has a parameter {unknown[0]!r}; `kg rules` lists them.")
    # Naming some rules of one kind leaves the other kinds as they are.
    narrowed = {rule.kind for rule in everything if rule.name in only}
    return {
        language: [
            _with_parameters(rule, parameters or {})
            for rule in rules.values()
            if (rule.kind not in narrowed or rule.name in only) and rule.name not in skip
            if with_dropped or not rule.is_dropped or rule.name in only
        ]
        for language, rules in available.items()
    }


def _with_parameters(rule: Rule, given: Mapping[str, Any]) -> Rule:
    values = {
        name: given.get(f"{rule.name}.{name}", given.get(name, default))
        for name, default in rule.parameters.items()
    }
    for name, value in values.items():
        if isinstance(rule.parameters[name], int | float) and not isinstance(value, int | float):
            raise RuleError(f"The parameter {name} of {rule.name} takes a number, not {value!r}.")
    return replace(rule, parameters=values)


def by_priority(rules: Iterable[Rule]) -> list[Rule]:
    return sorted(rules, key=lambda rule: (rule.priority, rule.name))
