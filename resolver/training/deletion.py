"""Make bridging links: where a phrase names an owner that was mentioned before, delete the owner.

"We rented a house. The roof of the house leaked" becomes "We rented a house. The roof leaked".
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from kg.languages import language
from resolver.analysis.document import Analysis, Document, Markable
from resolver.systems.hybrid.features import Features
from resolver.training.examples import Labelled

REACH = 25  # markables, back to the owner's last mention


class Deletion(NamedTuple):
    head: int  # the offset of the anaphor's head in the new text
    owner: str  # the term of its antecedent


def with_deletions(analysis: Analysis) -> tuple[Document, list[Deletion]]:
    document, markables = analysis.document, analysis.markables
    parts, deletions, done, shift = [], [], 0, 0
    for owner in markables:
        m = markables[owner.parent] if owner.parent >= 0 else None
        if not m or m.start_char < done or not _can_lose(m, owner, markables):
            continue
        if edit := _edit(document, m, owner):
            start, end, new = edit
            parts += [document.text[done:start], new]
            change = len(new) - (end - start)
            deletions.append(
                Deletion(m.head_start + shift + change * (start < m.head_start), owner.term)
            )
            done, shift = max(end, m.end_char), shift + change
            parts.append(document.text[end:done])
    text = "".join([*parts, document.text[done:]])
    return replace(document.without_annotation(), text=text), deletions


def _can_lose(m: Markable, owner: Markable, markables: list[Markable]) -> bool:
    """The phrase is new, and its owner is the thing of that name that was mentioned just before."""
    earlier = markables[max(m.position - REACH, 0) : m.position]
    return (
        m.form == "common"
        and m.determiner in ("definite", "possessive")
        and not (m.repeated or m.coordinated or owner.coordinated or owner.embeds)
        and owner.governor == m.lemma
        and (owner.form == "name" or (owner.form == "common" and owner.determiner == "definite"))
        and any(c.term == owner.term and c.end_char <= m.start_char for c in earlier)
    )


def _edit(document: Document, m: Markable, owner: Markable) -> tuple[int, int, str] | None:
    """What to replace, and with what."""
    own, tokens = language(document.language), document.tokens or ()
    if owner.head_start > m.head_start:
        is_genitive = owner.role == "possessor" or owner.preposition in own.of_words
        follows = len(document.text[m.head_end : owner.start_char].split()) <= 1
        return (m.head_end, owner.end_char, "") if is_genitive and follows else None
    if owner.role == "possessor" and own.article and owner.start_char == m.start_char:
        is_first = m.first_word in document.sentences
        article = own.article.capitalize() if is_first else own.article
        return owner.start_char, tokens[owner.last_word].end, article
    return None


def deletion_labels(features: Features, deletions: list[Deletion]) -> Labelled:
    """Of the other markables nothing is known, so any class is allowed."""
    markables, candidates = features.analysis.markables, features.candidates
    width, owners = candidates.shape[1], dict(deletions)
    classes = np.ones((len(markables), 2 + 2 * width), dtype=bool)
    for m in markables:
        if m.head_start in owners and not m.coordinated:
            right = [
                c >= 0 and markables[c].term == owners[m.head_start] for c in candidates[m.position]
            ]
            if any(right):
                classes[m.position] = [False, False, *right, *[False] * width]
    return Labelled(features, classes, np.full(len(markables), -1))
