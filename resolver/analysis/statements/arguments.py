"""The words that fill a clause's roles, also those that it leaves to another clause."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from kg.languages.base import Language
from resolver.analysis import syntax as s
from resolver.analysis.statements.clauses import (
    ADVERBIAL,
    COMPLEMENT,
    CONJOINED,
    ON_A_NOUN,
    Clause,
    has_tense,
)
from resolver.analysis.syntax import Word

SUBJECT, OBJECT, ATTRIBUTE = "subject", "object", "attribute"
RECIPIENT = "to"  # the role of an indirect object, in every language
MAX_DEPTH = 50  # of clauses through which a subject is followed
_INDIRECT = ("dative", "iobj", "da")
_AGENT_LABELS = ("agent", "sbp", "case", "mo", "conj")
_RELATIVE_TAGS = ("WDT", "WP", "PRELS")
_RELATIVE_LABELS = ("relcl", "acl:relcl", "rc")


class Filler(NamedTuple):
    role: str
    word: Word


def with_conjuncts(word: Word) -> list[Word]:
    words = [word]
    for each in words:  # The list grows as it is walked.
        words += [c for c in each.having(s.CONJUNCT) if c.pos not in ("VERB", "AUX")]
    return words


def preposition_of(word: Word) -> Word | None:
    return next((case for case in word.having(s.CASE) if case.tag != "POS"), None)


class Roles:
    """Finds the fillers of the clauses of one document."""

    def __init__(self, language: Language) -> None:
        self.hints, self.contractions = language.clause_hints, language.grammar.contractions
        self.copulas = language.copulas
        self.subjects = cache(self._subjects)

    def fillers(self, clause: Clause) -> list[Filler]:
        return [
            Filler(role, conjunct)
            for role, word in self._fillers(clause)
            for conjunct in with_conjuncts(word)
            # In "Anna, who left, and Tom", it was not Tom who left.
            if word is not clause.noun or conjunct.index < clause.verb.index or conjunct is word
        ]

    def _fillers(self, clause: Clause) -> Iterator[Filler]:
        is_passive, subjects = clause.is_passive(self.hints), self.subjects(clause)
        if clause.verb.tag in ("VVINF", "VVIZU") and clause.attachment == COMPLEMENT:
            # Die Dichtung ist zu ersetzen.
            is_passive = is_passive or clause.governor(self.hints) in self.copulas
        objects = self._objects(clause)
        direct = [word for word in objects if word.label not in _INDIRECT]
        # In "she was given a book", she is not what was given.
        subject_role = (RECIPIENT if direct else OBJECT) if is_passive else SUBJECT
        yield from (Filler(subject_role, word) for word in subjects)
        for word in objects:
            is_recipient = word.label in _INDIRECT and (direct or is_passive or word.label != "da")
            yield Filler(RECIPIENT if is_recipient else OBJECT, word)
        for word in clause.dependents:
            if preposition := preposition_of(word):
                if word.function not in (s.CONJUNCT, s.SUBJECT):
                    role = self._role_after(preposition, is_passive)
                    yield Filler(role, self._referent(word, clause))
            elif word.function == s.PREDICATE and word.pos in s.NOMINAL:
                yield Filler(SUBJECT if clause.is_existential else ATTRIBUTE, word)

    def _role_after(self, preposition: Word, is_passive: bool) -> str:
        # Where the scheme has a label for an agent, the parser has told it from "by Monday".
        may_be_agent = is_passive and preposition.label in _AGENT_LABELS
        if may_be_agent and preposition.form in self.hints.agent_prepositions:
            return SUBJECT
        return self.contractions.get(preposition.form, preposition.form)

    def _subjects(self, clause: Clause) -> list[Word]:
        """As the grammar has them, before a passive is turned round."""
        for _ in range(MAX_DEPTH):
            if (written := self._written_subjects(clause)) or clause.is_existential:
                return written
            if clause.noun:
                return [clause.noun] if self._is_about_its_noun(clause) else []
            if not (parent := clause.parent) or not self._shares_a_subject(clause):
                return []
            objects = [word for word in parent.having(s.OBJECT) if word.tag != "PRF"]
            if clause.attachment == COMPLEMENT and objects and not clause.is_finite:
                if parent.verb.lemma in self.hints.object_control:
                    return objects[:1]
                if parent.verb.lemma not in self.hints.subject_control:
                    return []
            clause = parent
        return []

    def _written_subjects(self, clause: Clause) -> list[Word]:
        subjects = [word for word in clause.having(s.SUBJECT) if word.pos not in ("VERB", "AUX")]
        return [self._referent(word, clause) for word in subjects]

    def _is_about_its_noun(self, clause: Clause) -> bool:
        """It is in "a pump built in 1990", but not in "the decision to leave"."""
        return clause.is_finite or clause.is_participle or clause.verb.tag == "VBG"

    def _shares_a_subject(self, clause: Clause) -> bool:
        if clause.attachment == ADVERBIAL:
            # Who acts in "to stop the leak" or "after checking it" is too often someone else.
            is_a_participle = clause.is_participle or clause.verb.tag == "VBG"
            return clause.label in ("advcl", "mo") and is_a_participle and not clause.is_finite
        is_open = clause.attachment == COMPLEMENT and not clause.is_finite
        return is_open or clause.attachment == CONJOINED

    def _objects(self, clause: Clause) -> list[Word]:
        objects = [
            self._referent(word, clause)
            for word in clause.having(s.OBJECT)
            if not preposition_of(word)
        ]
        if not objects and clause.verb.lemma in self.hints.small_clause_verbs:
            objects = self._raised_objects(clause)
        if not objects and clause.noun and self._lacks_its_object(clause):
            return [clause.noun]
        return objects

    def _raised_objects(self, clause: Clause) -> list[Word]:
        """The "pump" of "they let the pump run", which the parser gives to "run" alone."""
        for word in clause.dependents:
            is_finite = any(map(has_tense, [word, *(c for c in word.children if c.pos == "AUX")]))
            if word.label == "ccomp" and word.index > clause.verb.index and not is_finite:
                return word.having(s.SUBJECT)[:1]
        return []

    def _lacks_its_object(self, clause: Clause) -> bool:
        """The pump we bought."""
        is_relative = clause.attachment == ON_A_NOUN and clause.label in _RELATIVE_LABELS
        if not is_relative or not clause.having(s.SUBJECT) or clause.is_passive(self.hints):
            return False
        if clause.verb.lemma in self.hints.linking_verbs:
            return False
        first = clause.dependents[0]
        is_stranded = any(word.pos == "ADP" or "comp" in word.label for word in clause.dependents)
        opens_bare = first.function == s.SUBJECT and not self._is_relative(first)
        return (opens_bare or first.label == "mark") and not is_stranded

    def _is_relative(self, word: Word) -> bool:
        return word.tag in _RELATIVE_TAGS or word.form in self.hints.relative_pronouns

    def _referent(self, word: Word, clause: Clause) -> Word:
        """For a relative pronoun, the noun that it stands for."""
        if not self._is_relative(word):
            return word
        for _ in range(MAX_DEPTH):
            if clause.noun or not clause.parent or clause.attachment not in (CONJOINED, COMPLEMENT):
                break
            clause = clause.parent
        return clause.noun if clause.noun and clause.label in _RELATIVE_LABELS else word
