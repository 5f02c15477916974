"""Whether a clause is negated."""

from collections.abc import Sequence

from kg.languages.base import ClauseHints
from resolver.analysis import syntax as s
from resolver.analysis.statements.arguments import MAX_DEPTH, with_conjuncts
from resolver.analysis.statements.clauses import COMPLEMENT, CONJOINED, Clause
from resolver.analysis.syntax import Word

ASSERTED = "asserted"


class Negations:
    """Reads the clauses of one document."""

    def __init__(self, words: Sequence[Word], hints: ClauseHints) -> None:
        self.words, self.hints = words, hints

    def is_negative(self, word: Word) -> bool:
        """Nobody; no leak; neither seal; not a single bolt."""
        openers = [word, *word.having(s.DETERMINER, s.CONJUNCTION)]
        if any(each.form in self.hints.negative_words for each in openers):
            return True
        before = (child for child in word.children if child.index < word.index)
        return any(child.label == "neg" and self._negates(child) for child in before)

    def is_passed_over(self, word: Word) -> bool:
        """The bearing, in "she replaced the seal but not the bearing"."""
        return any(self._sets_one_apart(at) is word for at in self._just_before(word))

    def _just_before(self, word: Word) -> range:
        first = min([word.index, *(child.index for child in word.children)])
        return range(max(first - 1, 0), first + 1)

    def _sets_one_apart(self, at: int) -> Word | None:
        """The phrase after this word, if it is a negation of that phrase and not of the verb."""
        if at + 1 == len(self.words) or self.words[at].form not in self.hints.contrasting_negations:
            return None
        word = self.words[at + 1]
        noun = word if word.pos in s.NOMINAL else self.words[word.head]
        is_one_of_several = noun.function == s.CONJUNCT or len(with_conjuncts(noun)) > 1
        # English negates a full verb from before it, and so not in "arrested, but not in Leeds".
        verb = self.words[self.words[at].head]
        is_late = verb.pos == "VERB" and verb.tag.startswith("VB") and verb.index < at
        is_apart = is_one_of_several or (is_late and word.pos == "ADP" and verb.lemma != "be")
        is_a_phrase = noun.pos in s.NOMINAL and noun.index > at
        return noun if is_a_phrase and is_apart and self._negates(self.words[at]) else None

    def is_denied(self, clause: Clause) -> bool:
        """It is negated, or has a negative phrase of its own."""
        phrases = (w for w in clause.dependents if w.function in (s.SUBJECT, s.OBJECT, s.PREDICATE))
        return self.is_negated(clause) or any(map(self.is_negative, phrases))

    def is_negated(self, clause: Clause) -> bool:
        """By its own words or those above it. Its subject and object are not looked at here."""
        is_negated = False
        for _ in range(MAX_DEPTH):
            is_negated ^= self._has_a_negation(clause)
            parent = clause.parent
            if not parent:
                break
            governor = clause.governor(self.hints)
            if governor in self.hints.denying_verbs:
                is_negated = not is_negated
                if clause.noun:
                    break
            elif governor not in self.hints.affirming_words and not self._shares(clause, parent):
                break
            clause = parent
        return is_negated

    def negates_later_state(self, clause: Clause, state: Word) -> bool:
        """It is worn but not broken; it is not worn or broken."""
        before = self.words[state.index - 1]
        is_alternative = before.form in self.hints.alternatives
        return self._negates(before) or (is_alternative and self.is_negated(clause))

    def _shares(self, clause: Clause, parent: Clause) -> bool:
        """It was not checked or replaced; it did not begin to leak."""
        if clause.attachment == COMPLEMENT:
            if clause.having(s.SUBJECT) or parent.having(s.OBJECT) or clause.is_finite:
                return False  # What he did not hear falling may still have fallen.
            return self.hints.complements.get(parent.verb.lemma) == ASSERTED
        is_alternative = any(word.form in self.hints.alternatives for word in parent.dependents)
        is_bare = bool(clause.shared_auxiliaries) and not self._has_a_negation(clause)
        return clause.attachment == CONJOINED and is_bare and is_alternative

    def _has_a_negation(self, clause: Clause) -> bool:
        for word in clause.dependents:
            comes_first = word.index < clause.verb.index
            if word.function == s.CONJUNCTION and not comes_first:
                continue  # This "nor" belongs to the next verb.
            # An adverb may hold the negation: no longer, nicht mehr, instead of.
            parts = [word, *(word.children if word.pos in ("ADV", "ADP") else ())]
            if any(self._negates(part) and not self._sets_one_apart(part.index) for part in parts):
                return True
            if comes_first and any(w.form in self.hints.negating_prepositions for w in parts):
                return True
            if comes_first and word.function == s.PP and self._is_a_negative_time(word, clause):
                return True
        before = self.words[max(clause.verb.index - 1, 0)]
        return before.function == s.CONJUNCTION and self._negates(before)

    def _is_a_negative_time(self, word: Word, clause: Clause) -> bool:
        """The subject comes late in "at no time did it fail", unlike "with no oil it failed"."""
        first_verb = min(verb.index for verb in clause.verbs)
        is_inverted = any(subject.index > first_verb for subject in clause.having(s.SUBJECT))
        return is_inverted and self.is_negative(word)

    def _negates(self, word: Word) -> bool:
        following = self.words[min(word.index + 1, len(self.words) - 1)]
        is_negation = word.form in self.hints.negations or word.label == "neg"
        return is_negation and following.form not in self.hints.not_negated_by
