"""The systems that `--system` chooses among."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg.errors import InputError

if TYPE_CHECKING:
    from resolver.systems.rules import RuleSystem

SYSTEMS = ("rules", "paper")


def make_system(
    name: str,
    rules: Iterable[Path] = (),
    only: Collection[str] = (),
    skip: Collection[str] = (),
    parameters: Mapping[str, Any] | None = None,
    weights: Path | None = None,
    min_confidence: float | None = None,
) -> "RuleSystem":
    from kg.calibration import calibrated
    from kg.rules import choose
    from resolver.systems.rules import RuleSystem

    if name not in SYSTEMS:
        raise InputError(f"No system is named {name!r}. There are: {', '.join(SYSTEMS)}.")
    chosen = calibrated(choose(name, rules, only, skip, parameters), name, weights)
    return RuleSystem(name, chosen, min_confidence)
