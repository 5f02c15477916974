"""Soft labels: a teacher's probabilities, as the targets of a student."""

import numpy as np

from resolver.systems.hybrid.decoding import Probabilities
from resolver.training.examples import Labelled

TRUST = 0.6  # in a link that deletion made, against the teacher's opinion of that phrase


def taught(document: Labelled, opinion: Probabilities) -> Labelled:
    """Where the document's labels allow only some classes, most of the weight moves to those."""
    linked = np.hstack([opinion.elsewhere[:, None], opinion.bridging, opinion.coreference])
    shares = np.hstack([(1 - linked.sum(axis=1, keepdims=True)).clip(min=0), linked])
    allowed = (shares + 1e-6) * document.classes
    allowed /= allowed.sum(axis=1, keepdims=True)
    is_known = ~document.classes.all(axis=1, keepdims=True)
    mixed = np.where(is_known, TRUST * allowed + (1 - TRUST) * shares, shares)
    return document._replace(classes=mixed.astype(np.float16))
