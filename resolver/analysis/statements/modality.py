"""Whether a clause is negated, and whether its writer asserts it."""

from collections.abc import Iterator, Sequence

from kg.languages.base import ClauseHints
from resolver.analysis import syntax as s
from resolver.analysis.statements.arguments import MAX_DEPTH, preposition_of
from resolver.analysis.statements.clauses import (
    ADVERBIAL,
    COMPLEMENT,
    CONJOINED,
    MAIN,
    ON_A_NOUN,
    Clause,
    has_tense,
)
from resolver.analysis.syntax import Word

ASSERTED, POSSIBLE, CONDITIONAL = "asserted", "possible", "conditional"
ASKED, ORDERED, REPORTED = "asked", "ordered", "reported"
_INFINITIVE_MARKERS = ("TO", "PTKZU")


def is_negative(word: Word, hints: ClauseHints) -> bool:
    """Nobody; no leak; neither seal."""
    openers = word.having(s.DETERMINER, s.CONJUNCTION)
    if "-" not in word.form and any(each.form in hints.negative_words for each in openers):
        return True
    return word.form in hints.negative_words


class Moods:
    """Reads the clauses of one document."""

    def __init__(
        self, words: Sequence[Word], clauses: Sequence[Clause], hints: ClauseHints
    ) -> None:
        self.words, self.hints = words, hints
        self.with_a_condition = {
            clause.parent
            for clause in clauses
            if clause.attachment == ADVERBIAL and self._by_subordinator(clause) == CONDITIONAL
        }

    def is_negated(self, clause: Clause) -> bool:
        """By its own words or those above it. Its arguments are not looked at here."""
        is_negated = False
        for _ in range(MAX_DEPTH):
            is_negated ^= self._has_a_negation(clause)
            parent = clause.parent
            if not parent:
                break
            if clause.attachment == COMPLEMENT and parent.verb.lemma in self.hints.denying_verbs:
                is_negated = not is_negated
            elif not self._shares_negation(clause, parent):
                break
            clause = parent
        return is_negated

    def negates_later_state(self, clause: Clause, state: Word) -> bool:
        """It is worn but not broken; it is not worn or broken."""
        before = self.words[state.index - 1]
        is_alternative = before.form in self.hints.alternatives
        return self._negates(before) or (is_alternative and self.is_negated(clause))

    def _shares_negation(self, clause: Clause, parent: Clause) -> bool:
        """It was not checked or replaced; it did not begin to leak."""
        if clause.attachment == COMPLEMENT:
            if clause.having(s.SUBJECT) or parent.having(s.OBJECT):
                return False  # What he did not hear falling may still have fallen.
            return (
                not clause.is_finite and self.hints.complements.get(parent.verb.lemma) == ASSERTED
            )
        is_alternative = any(word.form in self.hints.alternatives for word in parent.dependents)
        is_bare = bool(clause.shared_auxiliaries) and not self._has_a_negation(clause)
        return clause.attachment == CONJOINED and is_bare and is_alternative

    def _has_a_negation(self, clause: Clause) -> bool:
        for word in clause.dependents:
            if word.index > clause.verb.index and word.function == s.CONJUNCTION:
                continue  # This "nor" belongs to the next verb.
            if self._negates(word) or any(map(self._negates, self._degree_words(word))):
                return True
            if word.form in self.hints.negating_prepositions and word.index < clause.verb.index:
                return True
        before = self.words[max(clause.verb.index - 1, 0)]
        return before.function == s.CONJUNCTION and self._negates(before)

    def _degree_words(self, word: Word) -> list[Word]:
        """No longer; nicht mehr."""
        return word.children if word.pos == "ADV" else []

    def _negates(self, word: Word) -> bool:
        following = self.words[min(word.index + 1, len(self.words) - 1)]
        is_negation = word.form in self.hints.negations or word.label == "neg"
        return is_negation and following.form not in self.hints.not_negated_by

    def modality(self, clause: Clause) -> str:
        """The nearest thing that makes it less than asserted decides."""
        for _ in range(MAX_DEPTH):
            if modality := next(self._signs(clause), None):
                return modality
            if not clause.parent or not self._inherits(clause):
                break
            clause = clause.parent
        return ASSERTED

    def _signs(self, clause: Clause) -> Iterator[str]:
        if clause.attachment == MAIN and self._is_a_question(clause):
            yield ASKED
        if by_subordinator := self._by_subordinator(clause):
            yield by_subordinator
        if self._is_an_order(clause):
            yield ORDERED
        if clause in self.with_a_condition:
            yield CONDITIONAL
        yield from self._by_own_words(clause)
        if by_governor := self._by_governor(clause):
            yield by_governor

    def _by_own_words(self, clause: Clause) -> Iterator[str]:
        modals, (*auxiliaries, _) = self.hints.modals, clause.verbs
        for verb in clause.verbs:
            if "Mood=Sub" in verb.morph and not verb.tag.startswith("VB"):
                is_reported = "Tense=Pres" in verb.morph or self._by_governor(clause) == REPORTED
                if is_reported or modals.get(verb.lemma) is None or verb.tag.startswith("VA"):
                    yield REPORTED if is_reported else CONDITIONAL
        if clause.is_passive(self.hints) and auxiliaries:
            auxiliaries = [w for w in auxiliaries if w.lemma not in self.hints.passive_auxiliaries]
        adverbs = [preposition_of(word) or word for word in clause.dependents]
        for word in (*auxiliaries, *(w for w in adverbs if w.pos not in ("VERB", "AUX", "NOUN"))):
            if modality := modals.get(word.form) or modals.get(word.lemma):
                yield modality
        yield from (modals[w.form] for w in adverbs if w.label == "prep" and w.form in modals)

    def _by_subordinator(self, clause: Clause) -> str | None:
        if clause.attachment == ADVERBIAL and self._opens_with_its_verb(clause):
            return CONDITIONAL  # Had the seal failed, ...
        markers = (word for word in clause.dependents if word.label in ("mark", "cp"))
        modality = next(filter(None, (self.hints.subordinators.get(w.form) for w in markers)), None)
        return ASKED if modality == CONDITIONAL and clause.attachment == COMPLEMENT else modality

    def _opens_with_its_verb(self, clause: Clause) -> bool:
        first = min([*clause.verbs, *clause.dependents], key=lambda word: word.index)
        return has_tense(first) and bool(clause.having(s.SUBJECT))

    def _by_governor(self, clause: Clause) -> str | None:
        """An infinitive is only aimed at, unless its governor says more: managed to."""
        parent = clause.parent
        is_infinitive = clause.verb.tag == "VVIZU" or any(
            word.tag in _INFINITIVE_MARKERS for word in clause.dependents
        )
        if clause.attachment != COMPLEMENT or not parent:
            return POSSIBLE if is_infinitive else None
        governor = parent.state.form if parent.state else lemma_of(parent, self.hints)
        modality = self.hints.complements.get(governor)
        if governor in self.hints.denying_verbs and modality is None:
            return None
        if modality == ASSERTED:
            return POSSIBLE if clause.is_finite and self.is_negated(parent) else None
        if is_infinitive and governor in self.hints.obliging_verbs:
            return ORDERED
        return modality or (POSSIBLE if is_infinitive else None)

    def _inherits(self, clause: Clause) -> bool:
        """A relative clause or a "because" is taken for granted, even within a question."""
        if clause.attachment == CONJOINED:
            is_embedded = clause.parent is not None and clause.parent.attachment != MAIN
            return is_embedded or not clause.having(s.SUBJECT)
        if clause.attachment == COMPLEMENT:
            return not clause.is_finite or clause.verb.index > clause.top.head
        return clause.attachment not in (MAIN, ON_A_NOUN) and not clause.is_finite

    def _is_a_question(self, clause: Clause) -> bool:
        return any(word.form.startswith("?") for word in clause.dependents)

    def _is_an_order(self, clause: Clause) -> bool:
        if any("Mood=Imp" in word.morph or word.tag.endswith("IMP") for word in clause.verbs):
            return True
        if clause.attachment == MAIN and self._opens_with_its_verb(clause):
            return any(word.form in self.hints.polite_subjects for word in clause.having(s.SUBJECT))
        is_bare = all(word.tag in ("VB", "VBP") for word in clause.auxiliaries)
        is_plain = clause.verb.tag in ("VB", "VVINF") and is_bare and clause.attachment == MAIN
        has_marker = any(word.tag in _INFINITIVE_MARKERS for word in clause.dependents)
        return is_plain and not has_marker and not clause.having(s.SUBJECT)


def lemma_of(clause: Clause, hints: ClauseHints) -> str:
    """With its particle."""
    lemma, particles = clause.verb.lemma or clause.verb.form, [w.form for w in clause.particles]
    return (
        "".join([*particles, lemma])
        if hints.particle_comes_first
        else " ".join([lemma, *particles])
    )
