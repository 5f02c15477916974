"""What the judge should have said of each markable, by the annotation."""

import numpy as np

from kg.rules.files import RELATIONS
from resolver.analysis.document import Analysis, Extent
from resolver.evaluation.alignment import Alignment
from resolver.formats.record import relation_of


def targets(
    alignment: Alignment, analysis: Analysis, candidates: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The right classes of each markable, as `network` orders them, and each anaphor's relation."""
    gold, markables, width = alignment.gold, analysis.markables, candidates.shape[1]
    mentions = [alignment.of(markable) for markable in markables]
    # Several markables may stand for one gold mention, but only one link from it counts.
    standing: dict[Extent | None, int] = {}
    for m, mention in zip(markables, mentions, strict=True):
        if mention not in standing or alignment.exact(m.start_char, m.end_char):
            standing[mention] = m.position
    classes = np.zeros((len(markables), 2 + 2 * width), dtype=bool)
    relations = np.full(len(markables), -1)
    for mention, position in standing.items():
        if mention is None:
            continue
        others = [mentions[c] if c >= 0 else None for c in candidates[position].tolist()]
        if mention in gold.antecedents:
            classes[position, 2 : 2 + width] = [alignment.is_right(mention, o) for o in others]
            classes[position, 1] = not classes[position].any()
            if relation := relation_of(gold.subtypes.get(mention, "")):
                relations[position] = RELATIONS.index(relation)
        else:
            entity = alignment.entity[mention]
            classes[position, 2 + width :] = [
                o is not None and o != mention and alignment.entity[o] == entity for o in others
            ]
    is_open = ~classes.any(axis=1)
    classes[:, 0] = is_open
    if gold.review:
        # Its coreference is not annotated, so any is allowed. Of the undecided, anything is.
        classes[is_open, 2 + width :] = candidates[is_open] >= 0
        classes[[not gold.covers(mention) for mention in mentions]] = True
    return classes, relations
