"""Rule files: read them, and choose among them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cypher import files, guard, tokens
from kg.languages import LANGUAGES
from kg.languages.base import PREPOSITIONS
from kg.support.errors import RuleError
from kg.support.files import read_text

RELATIONS = ("part", "attribute", "set", "comparison", "associative")
COREFERENCE = "coreference"  # the relation of a rule that joins mentions, and makes no link
RULE_SYSTEMS = ("rules", "paper")
BUNDLED_RULES = files.ROOT / "rules"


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

    @property
    def is_coreference(self) -> bool:
        return self.relation == COREFERENCE

    @property
    def is_bundled(self) -> bool:
        return self.path.is_relative_to(files.ROOT)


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
        )
        _check(rule)
    except ValueError as error:
        raise RuleError(f"{path}: {error}") from error
    return rule


def default_preposition(relation: str) -> str | None:
    return None if relation in ("comparison", COREFERENCE) else "of"


def _preposition(header: dict[str, str]) -> str | None:
    given = header.get("preposition", default_preposition(header.get("relation", "")))
    return None if given == "none" else given


def _number(header: dict[str, str], key: str, default: float) -> float:
    try:
        return float(header.get(key, default))
    except ValueError:
        raise ValueError(f"its {key} must be a number, not {header[key]!r}") from None


def _check(rule: Rule) -> None:
    for key, values, allowed in (
        ("relation", [rule.relation], (*RELATIONS, COREFERENCE)),
        ("preposition", [rule.preposition or "none"], (*PREPOSITIONS, "none")),
        ("language", [rule.language] if rule.language else [], LANGUAGES),
        ("systems", rule.systems, RULE_SYSTEMS),
    ):
        if not set(values) <= set(allowed):
            raise ValueError(f"its {key} must be among {', '.join(allowed)}")
    if not 0 <= rule.confidence <= 1:
        raise ValueError("its confidence must lie between 0 and 1")
    if reason := guard.why_not_read_only(rule.text):
        raise ValueError(f"a rule must be one read-only query, but {reason}")
    if missing := sorted(tokens.parameters(rule.text) - {"batch", *rule.parameters}):
        raise ValueError(f"${missing[0]} has no default; add `// parameter: {missing[0]} = ...`")


def _cypher_files(paths: Iterable[Path]) -> list[Path]:
    return sorted(p for p in paths if p.suffix.lower() == ".cypher" and p.name[0] != ".")


def bundled_rules(language: str, system: str) -> dict[str, Rule]:
    """Coreference, the paper's rules and, for `rules`, the extended ones. A later name wins."""
    folders = [BUNDLED_RULES / COREFERENCE, BUNDLED_RULES / language / COREFERENCE]
    folders.append(BUNDLED_RULES / language)
    if system == "rules":
        folders.append(BUNDLED_RULES / language / "extended")
    found = (read_rule(path, language) for f in folders for path in _cypher_files(f.glob("*")))
    return {rule.name: rule for rule in found if system in rule.systems}


def user_rules(location: Path) -> list[Rule]:
    if not location.exists():
        raise RuleError(f"{location}: no such folder of rules")
    paths = [location] if location.is_file() else _cypher_files(location.rglob("*"))
    if not paths:
        raise RuleError(f"{location}: holds no .cypher files")
    return [read_rule(path) for path in paths]


def choose(
    system: str,
    folders: Iterable[Path] = (),
    only: Collection[str] = (),
    skip: Collection[str] = (),
    parameters: Mapping[str, Any] | None = None,
    drafts: Iterable[Rule] = (),
) -> dict[str, list[Rule]]:
    """Each language's rules. A user's rule replaces a bundled one of the same name."""
    own = [*(rule for folder in folders for rule in user_rules(folder)), *drafts]
    own = [rule for rule in own if system in rule.systems]
    available = {
        language: bundled_rules(language, system)
        | {rule.name: rule for rule in own if rule.language in (None, language)}
        for language in LANGUAGES
    }
    everything = [rule for rules in available.values() for rule in rules.values()]
    names = {rule.name for rule in everything}
    if unknown := sorted({*only, *skip} - names):
        raise RuleError(f"No rule is named {unknown[0]!r}. There are: {', '.join(sorted(names))}.")
    settable = {key for r in everything for p in r.parameters for key in (p, f"{r.name}.{p}")}
    if unknown := sorted(set(parameters or {}) - settable):
        raise RuleError(f"No rule has a parameter {unknown[0]!r}; `kg rules` lists them.")
    # Naming some bridging rules leaves coreference as it is, and the other way round.
    narrowed = {rule.is_coreference for rule in everything if rule.name in only}
    return {
        language: [
            _with_parameters(rule, parameters or {})
            for rule in rules.values()
            if (rule.is_coreference not in narrowed or rule.name in only) and rule.name not in skip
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
