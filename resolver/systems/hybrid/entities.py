"""The judge's coreference, with the rules' wherever the judge could not look."""

from collections.abc import Collection, Iterable

import numpy as np

from resolver.analysis.document import Analysis
from resolver.analysis.entities import is_pronoun
from resolver.systems.coreference import Coreferent

MIN_PROBABILITY = 0.35  # of an entity; the best on GUMBridge dev lay between 0.3 and 0.4


def combined(
    analysis: Analysis,
    candidates: np.ndarray,
    learned: Iterable[Coreferent],
    by_rules: Iterable[Coreferent],
    users_rules: Collection[str],
) -> list[Coreferent]:
    """The rules reach a name, a head or a speaker that lies beyond the judge's candidates."""

    def is_beyond(found: Coreferent) -> bool:
        m, other = analysis.markables[found.anaphor], found.antecedents[0]
        is_seen = other in candidates[found.anaphor] or found.anaphor in candidates[other]
        return not is_seen and not (is_pronoun(m) and m.person == 3)

    by_rules = list(by_rules)
    return [
        *(found for found in by_rules if found.rule in users_rules),
        *(found for found in learned if found.confidence > MIN_PROBABILITY),
        *(found for found in by_rules if found.rule not in users_rules and is_beyond(found)),
    ]
