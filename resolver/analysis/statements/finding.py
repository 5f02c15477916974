"""Make a statement of each clause, between markables."""

from collections.abc import Iterator
from typing import NamedTuple

from kg.languages import language
from resolver.analysis import syntax as s
from resolver.analysis.document import Analysis
from resolver.analysis.statements.arguments import (
    ATTRIBUTE,
    OBJECT,
    SUBJECT,
    Filler,
    Roles,
    preposition_of,
    with_conjuncts,
)
from resolver.analysis.statements.clauses import Clause, find_clauses
from resolver.analysis.statements.modality import POSSIBLE, Moods
from resolver.analysis.statements.negation import ASSERTED, Negations
from resolver.analysis.syntax import Word

BE = "be"  # the lemma of a copula, in every language
_CORE = (SUBJECT, OBJECT, ATTRIBUTE)
_BEFORE_A_VERB = ("AUX", "PART", "ADV")


class FoundStatement(NamedTuple):
    """Offsets are those of the predicate. Reviewed documents store it in this order."""

    start: int
    end: int
    head_start: int
    head_end: int
    lemma: str
    state: str
    negated: bool
    modality: str
    sentence: int
    arguments: list[tuple[str, int]]  # each a role, and the position of a markable


def in_order(arguments: list[tuple[str, int]]) -> list[tuple[str, int]]:
    return sorted(set(arguments), key=lambda argument: (argument[1], argument[0]))


def find_statements(analysis: Analysis) -> list[FoundStatement]:
    """In the order of their verbs."""
    return sorted(_Reader(analysis).statements(), key=lambda each: (each.head_start, each.end))


class _Reader:
    def __init__(self, analysis: Analysis) -> None:
        self.language = language(analysis.document.language)
        self.hints, self.markables = self.language.clause_hints, analysis.markables
        self.tokens, self.words = analysis.document.tokens or (), s.tree(analysis.document)
        self.clauses = find_clauses(self.words, self.hints)
        self.by_verb = {word.index: clause for clause in self.clauses for word in clause.verbs}
        self.roles, self.negations = Roles(self.language), Negations(self.words, self.hints)
        self.moods = Moods(self.clauses, self.negations)
        self.sentences = [
            number
            for number, extent in enumerate(analysis.sentence_extents())
            for _ in range(*extent)
        ]
        # The innermost markable of each head, which is no coordination if there is another.
        by_head = {m.head_start: m.position for m in self.markables}
        self.positions = [by_head.get(token.start) for token in self.tokens]
        for m in reversed(self.markables):
            # A whole name may have another head than the tree gives it.
            for at in range(*m.extent) if m.form == "name" and not m.embeds else ():
                if self.positions[at] is None:
                    self.positions[at] = m.position

    def statements(self) -> Iterator[FoundStatement]:
        for clause in self.clauses:
            fillers = [
                self._unless_a_deadline(filler)
                for filler in self.roles.fillers(clause)
                if not self.negations.is_passed_over(filler.word)
            ]
            for state in with_conjuncts(clause.state) if clause.state else [None]:
                for part in self._denied_apart(fillers):
                    yield self._statement(clause, part, state)
            yield from self._by_small_clause(clause, fillers)
        yield from filter(None, map(self._by_participle, self.words))

    def _denied_apart(self, fillers: list[Filler]) -> list[list[Filler]]:
        """The words "had a cough and no fever" say two things, of which only one is negated."""
        for role in _CORE:
            group = [filler for filler in fillers if filler.role == role]
            denied: list[Filler] = []
            for filler in group:
                if self._is_denied(filler.word, after_a_denial=bool(denied)):
                    denied.append(filler)
            affirmed = [filler for filler in group if filler not in denied]
            if affirmed and any(self.negations.is_negative(filler.word) for filler in denied):
                return [[f for f in fillers if f not in part] for part in (denied, affirmed)]
        return [fillers]

    def _is_denied(self, word: Word, after_a_denial: bool) -> bool:
        if (position := self.positions[word.index]) is None:
            return after_a_denial
        markable = self.markables[position]
        follows_or = self.words[markable.extent.first - 1].form in self.hints.alternatives
        return markable.negated or (after_a_denial and follows_or)

    def _unless_a_deadline(self, filler: Filler) -> Filler:
        """Monday has done nothing in "it was replaced by Monday"."""
        preposition, position = preposition_of(filler.word), self.positions[filler.word.index]
        is_a_time = position is not None and self.markables[position].entity in ("DATE", "TIME")
        if filler.role == SUBJECT and preposition and is_a_time:
            return filler._replace(role=preposition.form)
        return filler

    def _statement(
        self, clause: Clause, fillers: list[Filler], state: Word | None
    ) -> FoundStatement:
        first, last = self._predicate(clause, state)
        verb = self.tokens[clause.verb.index]
        is_copula = clause.verb.lemma in self.language.copulas
        is_negated = self.negations.is_negated(clause)
        if state and state is not clause.state:  # worn but not broken; not worn but broken
            is_negated = self.negations.negates_later_state(clause, state)
        return FoundStatement(
            start=self.tokens[first].start,
            end=self.tokens[last].end,
            head_start=verb.start,
            head_end=verb.end,
            lemma=BE if is_copula else clause.lemma(self.hints),
            state=state.form if state else "",
            negated=is_negated or self._has_a_negative_phrase(fillers),
            modality=self.moods.modality(clause),
            sentence=self.sentences[clause.verb.index],
            arguments=self._arguments(fillers),
        )

    def _has_a_negative_phrase(self, fillers: list[Filler]) -> bool:
        return any(self.negations.is_negative(word) for role, word in fillers if role in _CORE)

    def _predicate(self, clause: Clause, state: Word | None) -> tuple[int, int]:
        """Its first and last word: the verb, its particle or state, and the helpers next to it."""
        parts = [word.index for word in (clause.verb, *clause.particles, state) if word]
        first, last = min(parts), max(parts)
        helpers = {word.index for word in clause.auxiliaries}
        helpers |= {w.index for w in clause.dependents if w.form in self.hints.negations}
        for at in range(first - 1, -1, -1):
            if self.words[at].pos not in _BEFORE_A_VERB and at not in helpers:
                break
            first = at if at in helpers else first
        while last + 1 in helpers:
            last += 1
        return first, last

    def _arguments(self, fillers: list[Filler]) -> list[tuple[str, int]]:
        placed = ((role, self.positions[word.index]) for role, word in fillers)
        return in_order(
            [(role, at) for role, at in placed if at is not None and not self._is_empty(at)]
        )

    def _is_empty(self, position: int) -> bool:
        return self.markables[position].expletive

    def _by_small_clause(self, clause: Clause, fillers: list[Filler]) -> Iterator[FoundStatement]:
        """The words "he was found not guilty" say that he is not guilty."""
        if clause.state or clause.verb.lemma not in self.hints.judging_verbs:
            return
        things = [Filler(SUBJECT, word) for role, word in fillers if role == OBJECT]
        for word in clause.dependents:
            if not (things and word.pos == "ADJ" and word.label in ("oprd", "ccomp", "xcomp")):
                continue
            start, end = self.tokens[word.index].offsets
            # Who "was not found guilty" may be so or not.
            is_open = self.negations.is_negated(clause) or self._has_a_negative_phrase(fillers)
            modality = POSSIBLE if is_open else self.moods.modality(clause)
            if modality == ASSERTED:
                modality = self.hints.judging_verbs[clause.verb.lemma]
            yield FoundStatement(
                *(start, end, start, end),
                lemma=BE,
                state=word.form,
                negated=self.negations.is_negative(word),
                modality=modality,
                sentence=self.sentences[word.index],
                arguments=self._arguments(things),
            )

    def _by_participle(self, word: Word) -> FoundStatement | None:
        """The phrase "the cracked casing" says that the casing is cracked."""
        position = self.positions[word.head]
        if word.function != s.ADJECTIVE or word.tag not in ("VBN", "VBG") or position is None:
            return None
        noun, (start, end) = self.markables[position], self.tokens[word.index].offsets
        if noun.form != "common":
            return None
        # "Replace any cracked casing" does not say that there is one.
        clause = None if noun.determiner == "definite" else self.by_verb.get(noun.clause)
        modality = self.moods.modality(clause) if clause else ASSERTED
        return FoundStatement(
            *(start, end, start, end),
            lemma=BE,
            state=word.form,
            negated=noun.negated,
            modality=modality,
            sentence=self.sentences[word.index],
            arguments=[(SUBJECT, position)],
        )
