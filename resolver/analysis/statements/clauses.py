"""One view of clauses, whichever scheme their tree came in.

The schemes disagree on what heads a clause: its main verb, its finite verb, or the adjective after
a copula. Here a clause is its main verb with its auxiliaries, and all that hangs on any of them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Optional

from kg.languages.base import ClauseHints, by_word
from resolver.analysis import syntax as s
from resolver.analysis.syntax import Word

# How a clause hangs on what is above it.
MAIN, CONJOINED, COMPLEMENT, ADVERBIAL, ON_A_NOUN = (
    "main",
    "conjoined",
    "complement",
    "adverbial",
    "on a noun",
)
_ATTACHMENTS = by_word(
    **{
        CONJOINED: "conj cj",
        COMPLEMENT: "ccomp xcomp oc oprd",
        ADVERBIAL: "advcl pcomp mo re prep csubj csubjpass sb",
    }
)
_AUXILIARIES = ("aux", "auxpass", "aux:pass")
_MODIFIERS = ("amod", "compound", "nmod", "nk", "case", "agent", "mark", "fixed", "poss")
_NO_CLAUSES = (*_AUXILIARIES, *_MODIFIERS, "acomp", "prep")
_FINITE = ("VBD", "VBZ", "VBP", "MD", "VVFIN", "VAFIN", "VMFIN", "VVIMP", "VAIMP")
_PARTICIPLES = ("VBN", "VVPP")
_STATES = ("acomp", "pd", "oprd", "xcomp", "attr")
_BESIDE_A_RESULT = ("nsubj", "aux", "neg", "advmod", "punct", "mark")
_PARTICLES = ("prt", "compound:prt", "svp")


def has_tense(word: Word) -> bool:
    return word.tag in _FINITE


@dataclass(eq=False)
class Clause:
    verb: Word
    top: Word  # the word by which it hangs in the tree
    label: str  # with which it hangs there
    auxiliaries: list[Word]
    dependents: list[Word]
    state: Word | None = None  # the "broken" of "is broken"
    attachment: str = MAIN
    parent: Optional["Clause"] = None
    noun: Word | None = None  # that it modifies
    # A conjunct without a subject shares the auxiliaries of the first: was checked and replaced.
    shared_auxiliaries: list[Word] = field(default_factory=list)

    @property
    def verbs(self) -> list[Word]:
        return [*self.shared_auxiliaries, *self.auxiliaries, self.verb]

    @property
    def is_finite(self) -> bool:
        return any(map(has_tense, self.verbs))

    @property
    def is_participle(self) -> bool:
        return self.verb.tag in _PARTICIPLES

    @property
    def is_existential(self) -> bool:
        """There is a leak."""
        return any(word.label == "expl" for word in self.dependents)

    @property
    def particles(self) -> list[Word]:
        return [word for word in self.dependents if word.label in _PARTICLES]

    def having(self, function: str) -> list[Word]:
        return [word for word in self.dependents if word.function == function]

    def lemma(self, hints: ClauseHints) -> str:
        """With its particle."""
        lemma, particles = self.verb.lemma or self.verb.form, [w.form for w in self.particles]
        if hints.particle_comes_first:
            return "".join([*particles, lemma])
        return " ".join([lemma, *particles])

    def has_that(self, hints: ClauseHints) -> bool:
        markers = (word for word in self.dependents if word.label in ("mark", "cp"))
        is_a_result = self.attachment == ADVERBIAL and self.label in ("advcl", "mo")  # so that
        is_relative = "rel" in self.label or self.label == "rc"
        return any(w.form in hints.complementizers for w in markers) and not (
            is_a_result or is_relative
        )

    def governor(self, hints: ClauseHints) -> str:
        """The verb, adjective or noun whose complement it is, or ''."""
        parent, has_that = self.parent, self.has_that(hints)
        if self.noun:
            return self.noun.lemma if has_that else ""
        if not parent:
            return ""
        word = parent.state.form if parent.state else parent.lemma(hints)
        takes_a_gerund = self.label == "pcomp" and word in hints.gerund_governors  # accused of
        return word if self.attachment == COMPLEMENT or has_that or takes_a_gerund else ""

    def is_passive(self, hints: ClauseHints) -> bool:
        *auxiliaries, _ = self.verbs
        if self.state:
            return False
        if any("pass" in word.label for word in auxiliaries):
            return self.verb.tag != "VBG"
        if not self.is_participle:
            return False
        if not auxiliaries:
            is_free = not self._has_subject() or self._continues_a_passive()
            return self.attachment != MAIN and not self.having(s.OBJECT) and is_free
        # "Ist gekommen" is a perfect, and "ist beschädigt" a passive, which TIGER calls `pd`.
        nearest = auxiliaries[-1]
        is_perfect = nearest.lemma == hints.perfect_auxiliary and self.verb.label != "pd"
        return nearest.lemma in hints.passive_auxiliaries and not is_perfect

    def _continues_a_passive(self) -> bool:
        """Two were killed and five injured."""
        helpers = self.parent.auxiliaries if self.parent and self.attachment == CONJOINED else []
        return any("pass" in word.label for word in helpers)

    def _has_subject(self) -> bool:
        return any(word.label == "nsubj" for word in self.dependents)


def find_clauses(words: list[Word], hints: ClauseHints) -> list[Clause]:
    """In the order of their verbs."""
    clauses = [
        _clause(word, words, hints)
        for word in words
        if word.pos in ("VERB", "AUX") and _is_a_main_verb(word, words)
    ]
    by_word_index = {
        word.index: clause for clause in clauses for word in (clause.top, *clause.verbs)
    }
    for clause in clauses:
        _attach(clause, words, by_word_index)
    for clause in clauses:
        first = clause.parent
        is_bare = not (clause.auxiliaries or clause.having(s.SUBJECT) or clause.is_existential)
        if clause.attachment == CONJOINED and first and is_bare and _are_alike(clause, first):
            clause.shared_auxiliaries = first.verbs[:-1]
    return clauses


def _are_alike(clause: Clause, first: Clause) -> bool:
    """The tagger often takes the second participle of a passive for a past tense."""
    is_mistaken = first.is_participle and clause.verb.tag == "VBD" and not clause.having(s.OBJECT)
    return clause.verb.tag == first.verb.tag or is_mistaken


def _governed_verb(word: Word) -> Word | None:
    """In TIGER an auxiliary is the head of the verb that it goes with."""
    if not word.tag.startswith(("VA", "VM")):
        return None
    verbs = (c for c in word.children if c.label in ("oc", "pd") and c.tag.startswith("V"))
    # The tagger takes many an infinitive for a finite verb, which would have a subject.
    verbs = (c for c in verbs if not (has_tense(c) and c.having(s.SUBJECT)))
    return next((c for c in verbs if not _has_marker(c)), None)


def _has_marker(verb: Word) -> bool:
    return verb.tag == "VVIZU" or any(child.tag == "PTKZU" for child in verb.children)


def _is_a_main_verb(word: Word, words: list[Word]) -> bool:
    if word.label in _NO_CLAUSES or word.function == s.CASE:
        return False
    return word.tag != "MD" and not _governed_verb(word)


def _clause(verb: Word, words: list[Word], hints: ClauseHints) -> Clause:
    top, chain = verb, [verb]
    while top.head != top.index and _governed_verb(words[top.head]) is top:
        top = words[top.head]
        chain.append(top)
    label, state = top.label, None
    if verb.label == "cop":
        # `syntax` has given the clause to the copula only where the predicate is a noun.
        if predicates := verb.having(s.PREDICATE):
            label = predicates[0].label
        else:
            top = state = words[verb.head]
            label, chain = top.label, [verb, top]
    children = [child for word in chain for child in word.children if not _is_among(child, chain)]
    states = list(filter(_is_a_state, children))
    if states and not state and verb.lemma in hints.linking_verbs:
        state = states[0]
        children += [child for child in state.children if child.function != s.CONJUNCT]
    auxiliaries = [word for word in reversed(chain[1:]) if word is not state]
    auxiliaries += [c for c in children if c.label in _AUXILIARIES and c.tag != "TO"]
    children += [c for word in auxiliaries if word.label in _AUXILIARIES for c in word.children]
    dependents = sorted(_flat(children), key=_place)
    if _is_a_result(verb, auxiliaries, dependents):
        return Clause(auxiliaries[0], top, label, [], dependents, state=verb)
    return Clause(verb, top, label, auxiliaries, dependents, state)


def _is_a_state(word: Word) -> bool:
    return word.label == "acomp" or (word.label in _STATES and word.pos in ("ADJ", "ADV"))


def _is_a_result(verb: Word, auxiliaries: list[Word], dependents: list[Word]) -> bool:
    """A bare "is broken" says how a thing is, and not what is done to it."""
    is_present = [word.tag for word in auxiliaries] in (["VBZ"], ["VBP"])
    if verb.tag != "VBN" or not is_present or "pass" not in auxiliaries[0].label:
        return False
    return all(word.label.startswith(_BESIDE_A_RESULT) for word in dependents)


def _is_among(word: Word, words: list[Word]) -> bool:
    return any(word is each for each in words)


def _place(word: Word) -> int:
    return word.index


def _flat(children: list[Word]) -> Iterator[Word]:
    """With the phrases that hang on a second preposition: out of the tank."""
    for child in children:
        yield child
        if child.label == "prep" and child.pos == "ADP":
            yield from child.having(s.PP)


def _attach(clause: Clause, words: list[Word], clauses: dict[int, Clause]) -> None:
    if clause.top.head == clause.top.index:
        return
    above = words[clause.top.head]
    label = clause.label.partition(":")[0]
    if above.pos in s.NOMINAL and clause.top.function == s.CLAUSE:
        clause.attachment, clause.noun = ON_A_NOUN, above
    else:
        clause.attachment = _ATTACHMENTS.get(label, MAIN)
    if above.pos == "ADP" or above.label == "prep":  # without stopping
        clause.dependents.insert(0, above)
    while above.index not in clauses and above.head != above.index:
        above = words[above.head]
    if clauses.get(above.index) is not clause:
        clause.parent = clauses.get(above.index)
