"""The measured precision of rules, which sets their order and their confidence."""

import json
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from cypher import files
from kg.rules.composing import BUNDLED_RULES, DERIVED
from kg.rules.files import (
    BRIDGING,
    CONSTRAINT,
    COREFERENCE,
    RULE_SYSTEMS,
    Rule,
    by_priority,
    choose,
)
from kg.support.errors import InputError, ModelError, RuleError
from kg.support.files import BinaryFileError, read_text
from kg.support.formats import MODEL
from kg.support.paths import Paths, as_list


@dataclass(frozen=True)
class Measured:
    priority: int
    confidence: float
    proposed: int = 0
    right: int = 0


Calibration = dict[str, dict[str, Measured]]  # by language, then by rule


def read_model(path: Path, system: str) -> dict[str, Any]:
    """The content of a JSON model file, which must be for `system` and not from the future."""
    try:
        content = json.loads(read_text(path))
        check_model(path, content["format"], content["system"], system)
    except (ValueError, KeyError, TypeError, BinaryFileError) as error:
        raise ModelError(f"{path}: not a file that `resolve train` wrote for {system}") from error
    return dict(content)


def made_for(path: Path) -> str | None:
    """The system that a model file names, whatever its ending. Its reader reports any fault."""
    from safetensors import SafetensorError, safe_open

    faults = (OSError, ValueError, KeyError, TypeError, SafetensorError, InputError)
    if not os.path.isfile(path):  # noqa: PTH113 (a pipe can be read only once)
        return None
    with suppress(*faults), safe_open(path, framework="numpy") as file:
        return str(json.loads(file.metadata()["bridgegraph"])["system"])
    with suppress(*faults):
        return str(json.loads(read_text(path))["system"])
    return None


def check_model(path: Path, version: int, stated: str, system: str) -> None:
    MODEL.check(path, version)
    if stated != system:
        raise ModelError(f"{path}: these weights are for --system {stated}, not {system}")


def read_calibration(path: Path, system: str) -> Calibration:
    try:
        return {
            language: {name: Measured(**values) for name, values in rules.items()}
            for language, rules in read_model(path, system)["languages"].items()
        }
    except (KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"{path}: not a file that `resolve train` wrote for {system}") from error


def as_json(calibration: Calibration, system: str) -> dict[str, Any]:
    languages = {
        language: {name: asdict(measured) for name, measured in rules.items()}
        for language, rules in calibration.items()
    }
    return {"format": MODEL.current, "system": system, "languages": languages}


def calibrated(
    rules: dict[str, list[Rule]], system: str, weights: Path | None = None
) -> dict[str, list[Rule]]:
    """The rules in order. The bundled measurements hold only for the bundled rules."""
    users_measurements = read_calibration(weights, system) if weights else {}
    ordered = {}
    for language, chosen in rules.items():
        path = BUNDLED_RULES / language / f"{'precision' if system == 'rules' else system}.json"
        shipped = read_calibration(path, system) if path.exists() else {}
        known = {
            rule.name: shipped[language][rule.name]
            for rule in chosen
            if rule.is_bundled and rule.name in shipped.get(language, {})
        } | users_measurements.get(language, {})
        ordered[language] = by_priority(
            replace(
                rule, priority=known[rule.name].priority, confidence=known[rule.name].confidence
            )
            if rule.name in known
            else _ranked_as_its_base(rule, shipped.get(language, {}))
            for rule in chosen
        )
    return ordered


def _ranked_as_its_base(rule: Rule, shipped: Mapping[str, Measured]) -> Rule:
    """A rule that extends a bundled one has its order and confidence, unless it states its own."""
    header = files.parse(rule.text).header
    if not (base := shipped.get(header.get(DERIVED, ""))):
        return rule
    return replace(
        rule,
        priority=rule.priority if "priority" in header else base.priority,
        confidence=rule.confidence if "confidence" in header else base.confidence,
    )


def list_rules(
    system: str = "rules",
    *,
    language: str | None = None,
    rules: Paths = (),
    only: Collection[str] = (),
    coreference: bool = False,
    constraints: bool = False,
) -> list[Rule]:
    """The rules of the system `rules` or `paper`, by language and then in order of priority.

    These are the bridging rules, or those of `coreference`, or the `constraints`, or those that
    `only` names. A rule that `is_dropped` is listed too, but makes links only when it is named.
    """
    if system not in RULE_SYSTEMS:
        raise RuleError(f"The systems of rules are {' and '.join(RULE_SYSTEMS)}, not {system!r}.")
    available = choose(system, map(Path, as_list(rules)), as_list(only), with_dropped=True)
    chosen = calibrated(available, system)
    asked = {COREFERENCE: coreference, CONSTRAINT: constraints}
    kinds = [kind for kind in asked if asked[kind]] or [BRIDGING]
    listed = [
        replace(rule, language=code).standing_alone()
        if rule.is_bundled
        else replace(rule, language=code)
        for code, ordered in chosen.items()
        for rule in ordered
        if language in (None, code)
        if (rule.name in as_list(only) if only else rule.kind in kinds)
    ]
    if only and not listed:
        raise RuleError(f"There is no such rule for '{language}'.")
    return listed
