"""Whether a writer asserts a clause, and if not, how it is meant."""

from collections.abc import Iterator, Sequence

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
from resolver.analysis.statements.negation import ASSERTED, Negations

POSSIBLE, CONDITIONAL = "possible", "conditional"
ASKED, ORDERED, REPORTED = "asked", "ordered", "reported"
_INFINITIVE_MARKERS = ("TO", "PTKZU")


class Moods:
    """Reads the clauses of one document."""

    def __init__(self, clauses: Sequence[Clause], negations: Negations) -> None:
        self.negations, self.hints = negations, negations.hints
        self.with_a_condition = {
            clause.parent
            for clause in clauses
            if clause.attachment == ADVERBIAL and self._by_subordinator(clause) == CONDITIONAL
        }

    def modality(self, clause: Clause) -> str:
        """The nearest thing that makes it less than asserted decides."""
        is_a_time = False  # In "replace it when it leaks", the leak is not what is ordered.
        for _ in range(MAX_DEPTH):
            if modality := next(self._signs(clause), None):
                return CONDITIONAL if is_a_time and modality in (ORDERED, POSSIBLE) else modality
            is_a_time = is_a_time or (clause.attachment == ADVERBIAL and clause.is_finite)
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
        """A complement is asserted only under a word that is known to vouch for it."""
        parent, governor = clause.parent, clause.governor(self.hints)
        is_infinitive = clause.verb.tag == "VVIZU" or any(
            word.tag in _INFINITIVE_MARKERS for word in clause.dependents
        )
        if not governor or not parent:
            return POSSIBLE if is_infinitive else None
        modality = self.hints.complements.get(governor)
        if governor in self.hints.affirming_words or (
            governor in self.hints.denying_verbs and not modality
        ):
            return None
        if modality == ASSERTED:
            is_in_doubt = self.negations.is_denied(parent) and not self.negations.is_negated(clause)
            return POSSIBLE if is_in_doubt else None
        if is_infinitive and governor in self.hints.obliging_verbs:
            return ORDERED
        # Without "that", the parser may have taken two main clauses for one and its complement.
        return modality or (POSSIBLE if is_infinitive or clause.has_that(self.hints) else None)

    def _inherits(self, clause: Clause) -> bool:
        """A relative clause or a "because" is taken for granted, even within a question."""
        if clause.attachment == CONJOINED:
            is_embedded = clause.parent is not None and clause.parent.attachment != MAIN
            return is_embedded or not clause.having(s.SUBJECT)
        if clause.attachment == COMPLEMENT:
            return not clause.is_finite or clause.verb.index > clause.top.head
        is_timed = any(word.form in self.hints.time_subordinators for word in clause.dependents)
        return clause.attachment not in (MAIN, ON_A_NOUN) and (is_timed or not clause.is_finite)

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
