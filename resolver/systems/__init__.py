"""The systems that `--system` chooses among."""

import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg.support.errors import InputError

if TYPE_CHECKING:
    from resolver.systems.rules import RuleSystem

SVMS = ("svm-rules", "svm-rules-atoms", "svm-atoms")
SYSTEMS = ("rules", "paper", "hybrid", "vieira-poesio", *SVMS)
NO_FACTS = "Only --system hybrid finds facts."
SYSTEM_VARIABLE = "BRIDGEGRAPH_SYSTEM"
SIZES = ("small", "base", "large")
WEIGHTS = Path(__file__).parent / "weights"


def default_system() -> str:
    """Of the commands. A program that names none always gets `rules`."""
    return os.environ.get(SYSTEM_VARIABLE) or "rules"


def make_system(
    name: str,
    rules: Sequence[Path] = (),
    only: Collection[str] = (),
    skip: Collection[str] = (),
    parameters: Mapping[str, Any] | None = None,
    weights: Path | None = None,
    min_confidence: float | None = None,
    encoder: str | None = None,
    facts: bool = False,
    size: str = "base",
) -> "RuleSystem":
    from kg.rules.calibration import calibrated
    from kg.rules.files import choose
    from kg.rules.lexicons import own_lexicons
    from resolver.systems.rules import RuleSystem

    if name not in SYSTEMS:
        raise InputError(f"No system is named {name!r}. There are: {', '.join(SYSTEMS)}.")
    if encoder and name != "hybrid":
        raise InputError("Only --system hybrid has an encoder.")
    if size not in SIZES:
        raise InputError(f"No size is named {size!r}. There are: {', '.join(SIZES)}.")
    if size != "base" and name != "hybrid":
        raise InputError("Only --system hybrid has sizes.")
    if facts and name != "hybrid":
        raise InputError(NO_FACTS)
    if name == "vieira-poesio":
        from resolver.systems.baseline import Baseline

        if rules or only or skip or parameters or weights:
            raise InputError("--system vieira-poesio has no rules, parameters or weights to set.")
        return Baseline(name, min_confidence)
    family = "rules" if name in ("rules", "hybrid") else "paper"
    chosen = calibrated(
        choose(family, rules, only, skip, parameters), family, weights if name == family else None
    )
    if name == "hybrid":
        from resolver.systems.hybrid.system import Hybrid

        system: RuleSystem = Hybrid(chosen, weights, encoder, min_confidence, facts, size)
    elif name in SVMS:
        from resolver.systems.svm import Svm

        system = Svm(name, chosen, weights or WEIGHTS / f"{name}.json.xz", min_confidence)
    else:
        system = RuleSystem(name, chosen, min_confidence)
    system.lexicons = own_lexicons(rules)
    return system


def bundled_weights(kind: str, language: str, size: str = "base") -> Path:
    """Of a judge, whose kind is `hybrid`, or of the network for `relations`."""
    return WEIGHTS / f"{kind}-{language}{'' if size == 'base' else f'-{size}'}.safetensors"
