"""The contract that each language fulfils."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

# How two things can relate: the labels of TNE (Elazar et al. 2022), for every language.
PREPOSITIONS = (
    *"of in for from at to on with by about against after between before during over".split(),
    *"near under into around among outside inside".split(),
    "member of",
)


class Word(Protocol):
    @property
    def form(self) -> str: ...  # in lower case

    @property
    def pos(self) -> str: ...

    @property
    def tag(self) -> str: ...

    @property
    def lemma(self) -> str: ...

    @property
    def morph(self) -> str: ...

    @property
    def label(self) -> str: ...  # its dependency, in the scheme of the input

    @property
    def children(self) -> Sequence["Word"]: ...


class Written(NamedTuple):
    """A word of a phrase that is to be quoted out of its sentence."""

    text: str
    space: str  # what follows it
    lemma: str
    pos: str
    tag: str
    morph: str


class Pronoun(NamedTuple):
    lemma: str
    person: int
    number: str
    gender: str = ""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def by_word(**groups: str) -> dict[str, str]:
    """From each word of each group to the name of that group."""
    return {word: name for name, words in groups.items() for word in words.split()}


def pronouns(*rows: tuple[str, int, str, str]) -> dict[str, Pronoun]:
    """From rows of forms, the lemma first, with their person, number and gender."""
    return {
        form: Pronoun(forms.split()[0], person, number, gender)
        for forms, person, number, gender in rows
        for form in forms.split()
    }


@dataclass(frozen=True)
class Grammar:
    """Patterns over a line that has one letter for each word.

    N noun, M name, P preposition, D determiner, O possessive, G genitive determiner,
    Q possessive in the genitive, A adjective or number.
    """

    letter: Callable[[str, str], str]
    prepositional: re.Pattern[str]  # matches from the preposition to the second noun
    after: re.Pattern[str]  # modifiers that follow a noun
    possessed: re.Pattern[str]  # matches up to a noun with a possessor
    genitive: re.Pattern[str]  # with the groups `noun` and `owner`
    owners: Callable[[list[str], str, int], list[str]]  # words that may say whose a noun is
    contractions: Mapping[str, str] = field(default_factory=dict)  # im -> in


@dataclass(frozen=True, kw_only=True)
class ListHints:
    """What `kg build` must know of a language to make its word lists."""

    # The most general words for a building, and the endings of nouns for what is done to one.
    buildings: frozenset[str] = frozenset()
    action_endings: tuple[str, ...] = ()
    # Every speech opens with these, which says nothing about its topic.
    forms_of_address: frozenset[str] = frozenset()
    # The frequent compounds that have one of the given nouns as their head.
    common_compounds: Callable[[frozenset[str]], frozenset[str]] = lambda _heads: frozenset()
    # For each list, the words whose hyponyms make it if the user has GermaNet.
    germanet_roots: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class NameHints:
    """What it takes to find a whole name or date, and to compare two. Words are in lower case."""

    stand_in: str = "Orion"  # a name that the parser reads in place of a tag such as P-101A
    noun_tag: str = "NN"
    number_part: tuple[str, str] = ("CD", "nummod")  # the tag and the label of a number in a name
    months: Mapping[str, str] = field(default_factory=dict)  # from each form to the whole name
    weekdays: frozenset[str] = frozenset()
    numerals: Sequence[str] = ()  # the words for 0, 1, 2 and so on
    titles: frozenset[str] = frozenset()  # they stand before a name, and do not tell it apart
    greetings: frozenset[str] = frozenset()  # they open a letter, whose "I" is not who is named
    gendered_titles: Mapping[str, str] = field(default_factory=dict)  # those that show a sex
    # These follow the chief word of a name, and say what type of entity it is: Jr., Inc.
    name_endings: Mapping[str, str] = field(default_factory=dict)
    prepositions: frozenset[str] = frozenset()
    locatives: frozenset[str] = frozenset()  # the prepositions that mostly precede a place
    joining_words: frozenset[str] = frozenset()  # those, and articles and conjunctions
    local_nouns: frozenset[str] = frozenset()  # with a number, they name a part of a document
    narrowing_words: frozenset[str] = frozenset()  # before a name, they make it another's
    # A name may drop these at either end: Stanford University, the State of Ohio.
    dispensable_nouns: Mapping[str, str] = field(default_factory=dict)  # each with its type
    vague_persons: frozenset[str] = frozenset()  # nouns that tell nobody from a namesake


@dataclass(frozen=True, kw_only=True)
class ClauseHints:
    """What it takes to read denial and statements. Words are in lower case; verbs are lemmas."""

    negations: frozenset[str] = frozenset()  # of a verb
    negative_words: frozenset[str] = frozenset()  # determiners and pronouns: no, nobody
    not_negated_by: frozenset[str] = frozenset()  # a negation before these is none: not only
    contrasting_negations: frozenset[str] = frozenset()  # of one conjunct: X but not Y
    negating_prepositions: frozenset[str] = frozenset()
    denied_determiners: frozenset[str] = frozenset()  # after any negated verb: not ... any
    carrier_prepositions: frozenset[str] = frozenset()  # no sign of, no evidence for
    alternatives: frozenset[str] = frozenset()  # the conjunctions that mean "or"
    additions: frozenset[str] = frozenset()  # those that mean "and"
    agent_prepositions: frozenset[str] = frozenset()
    relative_pronouns: frozenset[str] = frozenset()  # those that a tagger may miss
    polite_subjects: frozenset[str] = frozenset()  # they follow the verb of an order: Kommen Sie!
    passive_auxiliaries: frozenset[str] = frozenset()
    perfect_auxiliary: str = ""  # one of those that also makes the perfect of some verbs
    linking_verbs: frozenset[str] = frozenset()  # they take an adjective that describes the subject
    particle_comes_first: bool = False  # in a lemma: ausfallen, but shut down
    # The next three give a modality: to the verb of this auxiliary, adverb or preposition, to a
    # clause that opens with this word, and to the clause that is this word's complement.
    modals: Mapping[str, str] = field(default_factory=dict)
    subordinators: Mapping[str, str] = field(default_factory=dict)
    complements: Mapping[str, str] = field(default_factory=dict)
    complementizers: frozenset[str] = frozenset()  # that
    time_subordinators: frozenset[str] = frozenset()  # their clause is as real as the main one
    gerund_governors: frozenset[str] = frozenset()  # their complement follows a preposition
    denying_verbs: frozenset[str] = frozenset()  # their complement is negated: failed to start
    affirming_words: frozenset[str] = frozenset()  # it is negated if they are: not true that
    obliging_verbs: frozenset[str] = frozenset()  # they order an infinitive: has to go
    # Of a verb with an object and an infinitive, who does the infinitive: promised her to come.
    subject_control: frozenset[str] = frozenset()
    object_control: frozenset[str] = frozenset()  # told her to come
    small_clause_verbs: frozenset[str] = frozenset()  # let it run; found it broken
    # They take an object and an adjective, and give that state a modality: found him guilty.
    judging_verbs: Mapping[str, str] = field(default_factory=dict)
    noun_endings: tuple[str, ...] = ()  # of rare nouns that a tagger takes for adjectives


@dataclass(frozen=True, kw_only=True)
class LabelHints:
    """What it takes to match a phrase to a concept's label."""

    articles: frozenset[str] = frozenset()
    noun_endings: tuple[str, ...] = ()  # of case and number
    general_nouns: frozenset[str] = frozenset()  # they stand in for any thing: the north one
    modifier_stem: Callable[[str], str] = str  # of a word in lower case that is not the last
    compound_heads: Callable[[str], Sequence[str]] = lambda _word: ()  # the longest first


def month_forms(*months: str) -> dict[str, str]:
    """From the forms of each month, its whole name first."""
    return {form: forms.split()[0] for forms in months for form in forms.split()}


GOLD, MODEL_LABELS = "gold", "model labels"
Stage = tuple[str, ...]  # the kinds of labels that a network learns from together


@dataclass(frozen=True, kw_only=True)
class JudgeRecipe:
    """How the bundled judge of one size is trained. Other judges are named by their sizes."""

    networks: Sequence[Sequence[Stage]] = ()  # for each, the stages that it goes through
    # Or else one network learns from all labels and from this judge. Its encoder does too.
    student_of: str = ""
    partner: str = ""  # whose probabilities are averaged with its own


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What a language's bundled judges learn from. Paths are within the folder of training data."""

    gold: str = ""  # people's labels
    # Files of passages that a model labelled, each with a factor for its probabilities. They are
    # lower than the share of such links that people make.
    model_labels: Mapping[str | Path, float]
    dev: tuple[str, ...]  # the parts of the corpus that sets confidence and threshold
    labelled_prose: Path | None = None  # a second such corpus, as offsets into the raw text
    # Prepositions and facts are learned from TNE's folder, or else from a model's labels.
    tne: str = ""
    model_facts: Path | None = None
    judges: Mapping[str, JudgeRecipe]  # by size


@dataclass(frozen=True, kw_only=True)
class Language:
    code: str
    english_name: str
    pipeline: str  # spaCy's default one
    encoders: Mapping[str, str]  # on which its judges are trained, by size
    # These serve a corpus of several languages.
    multilingual_encoders: Mapping[str, str] = field(default_factory=dict)
    recipe: Recipe | None = None  # of its bundled judges, if it has any
    scheme: str  # of its default pipeline's dependency labels
    personal_pronouns: Mapping[str, Pronoun]
    indefinite_pronouns: frozenset[str]
    adverbial_nouns: frozenset[str]  # nouns that a tagger takes for adverbs: "went home"
    relative_tags: frozenset[str]  # of pronouns that are no markables
    percent: frozenset[str]
    # The kind of determiner that a word is, if it is one; contracted prepositions too.
    determiner: Callable[[Word], str | None]
    modifier_lemma: Callable[[Word], str]
    is_ordinal: Callable[[Word], bool]
    name: Callable[[Sequence[Word]], str]  # the form under which mentions of a name are counted
    prepositions_in_markables: bool
    # Whether "her husband" counts as a phrase that contains another.
    possessives_embed: bool
    gender: Callable[[Word], str]  # of a noun or a name, where the language shows it
    gender_is_sex: bool = False  # only people and animals are masculine or feminine
    is_expletive: Callable[[Word, Word], bool]  # of a pronoun and its head: "it rains"
    copulas: frozenset[str]
    speech_verbs: frozenset[str]
    # A phrase and the index of its head, standing alone or after one of `PREPOSITIONS`.
    wording: Callable[[Sequence[Written], int, str | None], str]
    # From a noun in lower case to its dictionary form, and from that to the head of a compound.
    whole_lemma: Callable[[str], str]
    compound_head: Callable[[str], str] = str
    name_part: tuple[str, str]  # the tag and the label of a word within a name
    name_hints: NameHints = NameHints()
    clause_hints: ClauseHints = ClauseHints()
    label_hints: LabelHints = LabelHints()
    # Mends the tokens of sentences whose verb the pipeline took for a noun.
    find_verbs: Callable[[list[Any], Sequence[range], Any], None] | None = None
    of_words: frozenset[str]  # prepositions that stand for a genitive
    # For a preposition that is not itself one of `PREPOSITIONS`, the nearest of those.
    nearest_prepositions: Mapping[str, str] = field(default_factory=dict)
    # For `kg build`: what it counts, which of a noun's prepositions, and the resources that fit.
    grammar: Grammar
    counted_prepositions: str = "all"
    resources: tuple[str, ...] = ()
    list_hints: ListHints = ListHints()
    # The annotated corpora in this language that have a reader or a system of their own.
    corpora: tuple[str, ...] = ()
