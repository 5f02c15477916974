"""From the probabilities of pairs of phrases to facts about entities, and links' prepositions."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kg.languages import language
from kg.languages.lemmas import lemma_id
from resolver.analysis.document import Analysis, Markable
from resolver.results.layers.facts import FoundFact
from resolver.systems.hybrid.decoding import Decoder, logistic, logit
from resolver.systems.hybrid.prepositions import (
    CLASSES,
    FIRST_PREPOSITION,
    NO_PREPOSITION,
    PrepositionModel,
    PrepositionReader,
)
from resolver.systems.hybrid.windows import Window

MIN_ANY_PREPOSITION = 0.05  # a pair of phrases below this says nothing, and is not kept
MIN_FACT = 0.1  # some pair of mentions must give a fact's preposition this probability


class ScoredPairs(NamedTuple):
    subjects: np.ndarray
    objects: np.ndarray
    probabilities: np.ndarray  # pairs x CLASSES

    def without(self, markables: np.ndarray) -> "ScoredPairs":
        """`markables` has a flag for each."""
        kept = ~(markables[self.subjects] | markables[self.objects])
        return ScoredPairs(*(column[kept] for column in self))


class Collector:
    """Keeps what is needed of each window as it goes by on its way to the judge."""

    def __init__(
        self, model: PrepositionModel, analysis: Analysis, candidates: np.ndarray, wants_facts: bool
    ) -> None:
        self.model, self.analysis, self.candidates = model, analysis, candidates
        self.wants_facts = wants_facts
        self.reader = PrepositionReader(model, analysis)
        # For each markable and each of its candidates: the likeliest preposition, and how likely.
        self.best = np.zeros(candidates.shape, np.int8)
        self.weight = np.zeros(candidates.shape, np.float16)
        self.scored: list[ScoredPairs] = []

    def following(self, windows: Iterable[Window], decoder: Decoder) -> Iterator[Window]:
        """`decoder` takes each window before the next is asked for."""
        for window in windows:
            self.reader.see(window)
            if self.wants_facts:
                self.scored.append(score_window(self.reader, window))
            judged = len(decoder.judgements)
            yield window
            self._note_prepositions(window, [each.anaphor for each in decoder.judgements[judged:]])

    def _note_prepositions(self, window: Window, anaphors: Sequence[int]) -> None:
        nouns = [at for at in anaphors if self.analysis.markables[at].form != "pronoun"]
        places, columns = np.nonzero(self.candidates[nouns] >= 0)
        rows = np.array(nouns, dtype=int)[places]
        classes = self.reader.probabilities(window, rows, self.candidates[rows, columns])
        prepositions = classes[:, FIRST_PREPOSITION:]
        self.best[rows, columns] = FIRST_PREPOSITION + prepositions.argmax(axis=1)
        self.weight[rows, columns] = prepositions.max(axis=1)

    def preposition(self, anaphor: int, antecedent: int, roots: Sequence[int]) -> str | None:
        """By a vote among the mentions of the antecedent's entity."""
        votes = np.zeros(len(CLASSES))
        for column, other in enumerate(self.candidates[anaphor].tolist()):
            if other >= 0 and roots[other] == roots[antecedent]:
                votes[self.best[anaphor, column]] += self.weight[anaphor, column]
        return CLASSES[int(votes.argmax())]

    def facts(self, roots: Sequence[int], threshold: float) -> list[FoundFact]:
        facts, absent = [], _absent(self.analysis, roots)
        scored = [pairs.without(absent) for pairs in self.scored]
        for fact, signals in candidate_facts(self.analysis.markables, scored, roots):
            confidence = round(logistic(self.model.card.calibration, signals), 3)
            if confidence >= threshold:
                facts.append(fact._replace(confidence=confidence))
        return sorted(facts, key=lambda fact: (fact.subject, fact.object))


def _absent(analysis: Analysis, roots: Sequence[int]) -> np.ndarray:
    """For each markable, whether it yields no fact: it is denied, or a pronoun for what is."""
    code = analysis.document.language
    negative = {lemma_id(str(code), word) for word in language(code).clause_hints.negative_words}
    # A coordination shares its head with its first part. "No increase in X" is not there either.
    markables = analysis.markables
    heads = {m.head_start for m in markables if m.negated or not negative.isdisjoint(m.modifiers)}
    denied = {roots[m.position] for m in markables if m.head_start in heads}
    denied -= {
        roots[m.position] for m in markables if m.head_start not in heads and m.form != "pronoun"
    }
    return np.array([m.head_start in heads or roots[m.position] in denied for m in markables], bool)


def score_window(reader: PrepositionReader, window: Window) -> ScoredPairs:
    subjects, objects = reader.pairs.in_view(window)
    probabilities = reader.probabilities(window, subjects, objects)
    likely = probabilities[:, NO_PREPOSITION] < 1 - MIN_ANY_PREPOSITION
    return ScoredPairs(subjects[likely], objects[likely], probabilities[likely])


def candidate_facts(
    markables: Sequence[Markable], scored: Sequence[ScoredPairs], roots: Sequence[int]
) -> Iterator[tuple[FoundFact, list[float]]]:
    """For each ordered pair of entities its likeliest fact, with the signals for its confidence."""
    if not scored:
        return
    subjects, objects, probabilities = map(np.concatenate, zip(*scored, strict=True))
    rows_by_entities: dict[tuple[int, int], list[int]] = {}
    for row, (subject, object_) in enumerate(zip(subjects.tolist(), objects.tolist(), strict=True)):
        if roots[subject] != roots[object_]:
            rows_by_entities.setdefault((roots[subject], roots[object_]), []).append(row)
    for rows in rows_by_entities.values():
        mentions = ScoredPairs(subjects[rows], objects[rows], probabilities[rows])
        if candidate := _likeliest_fact(markables, mentions):
            yield candidate


def _likeliest_fact(
    markables: Sequence[Markable], mentions: ScoredPairs
) -> tuple[FoundFact, list[float]] | None:
    """From all pairs of mentions of two entities."""
    # Squaring lets one sure pair outvote several unsure ones.
    votes = (mentions.probabilities[:, FIRST_PREPOSITION:] ** 2).sum(axis=0)
    label = FIRST_PREPOSITION + int(votes.argmax())
    support = mentions.probabilities[:, label]
    if support.max() < MIN_FACT:
        return None
    pairs = [(int(mentions.subjects[at]), int(mentions.objects[at])) for at in np.argsort(-support)]
    written = [pair for pair in pairs if _is_written(*(markables[end] for end in pair))]
    subject, object_ = (written or pairs)[0]
    signals = [
        logit(support.max()),
        logit(support.mean()),
        logit(1 - mentions.probabilities[:, NO_PREPOSITION].min()),
        float(np.log(len(pairs))),
        1.0 if written else 0.0,
    ]
    return FoundFact(subject, str(CLASSES[label]), object_, 0.0, not written), signals


def _is_written(subject: Markable, object_: Markable) -> bool:
    """The one phrase holds the other as its complement: the roof of the house."""
    return object_.parent == subject.position and object_.governor == subject.lemma
