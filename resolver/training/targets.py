"""What the judge should have said of each markable, by the annotation."""

import numpy as np

from kg.rules.files import RELATIONS
from resolver.analysis.document import Analysis
from resolver.formats.alignment import Alignment
from resolver.formats.record import relation_of
from resolver.systems.hybrid.classes import (
    ELSEWHERE,
    NEW,
    NO_RELATION,
    bridging_columns,
    class_count,
    coreference_columns,
)


def targets(
    alignment: Alignment, analysis: Analysis, candidates: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The right classes of each markable, and each anaphor's relation."""
    gold, markables, width = alignment.gold, analysis.markables, candidates.shape[1]
    mentions = [alignment.of(markable) for markable in markables]
    classes = np.zeros((len(markables), class_count(width)), dtype=bool)
    relations = np.full(len(markables), NO_RELATION)
    for mention, position in alignment.standing(markables).items():
        if mention is None:
            continue
        others = [mentions[at] if at >= 0 else None for at in candidates[position].tolist()]
        if mention in gold.antecedents:
            classes[position, bridging_columns(width)] = [
                alignment.is_right(mention, other) for other in others
            ]
            classes[position, ELSEWHERE] = not classes[position].any()
            if relation := relation_of(gold.subtypes.get(mention, "")):
                relations[position] = RELATIONS.index(relation)
        else:
            entity = alignment.entity[mention]
            classes[position, coreference_columns(width)] = [
                other is not None and other != mention and alignment.entity[other] == entity
                for other in others
            ]
    is_new = ~classes.any(axis=1)
    classes[:, NEW] = is_new
    if gold.review:
        # Its coreference is not annotated, so any is allowed. Of the undecided, anything is.
        classes[is_new, coreference_columns(width)] = candidates[is_new] >= 0
        classes[[not gold.covers(mention) for mention in mentions]] = True
    return classes, relations
