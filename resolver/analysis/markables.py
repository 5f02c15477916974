"""Describe each noun phrase of a parsed document by plain linguistic facts."""

from collections.abc import Callable, Sequence

from kg.languages import language
from kg.languages.lemmas import folded, lemma_id, lemma_key, whole_lemma
from resolver.analysis import names
from resolver.analysis import syntax as s
from resolver.analysis.context import compare
from resolver.analysis.cues import UsersCues, cues_of
from resolver.analysis.denial import denied_extents, denied_phrases, with_denied_phrases
from resolver.analysis.document import (
    MAX_TEXT,
    Document,
    Extent,
    Markable,
    Token,
    entity_of_each_word,
)
from resolver.analysis.identifiers import is_tag
from resolver.analysis.name_spans import NameFinder, make_names_whole
from resolver.analysis.phrases import (
    NAMED,
    Phrase,
    find_phrases,
    given_phrase,
    usual_label,
    with_labels,
)
from resolver.analysis.reference import mark_described, mark_quotations, mark_tags, mark_turns
from resolver.analysis.syntax import Word
from resolver.analysis.turns import find_turns

_ROLES = {
    **{function: function for function in (s.SUBJECT, s.OBJECT, s.PREDICATE, s.POSSESSOR)},
    **{s.APPOSITION: "apposition", s.PP: "prepositional", s.NOUN: "modifier", s.NAME: "modifier"},
}
_PREMODIFIERS = (s.DETERMINER, s.ADJECTIVE, s.NUMBER, s.NOUN, s.NAME, s.POSSESSOR, s.ADVERB)


def extract(document: Document, cues: UsersCues = frozenset()) -> list[Markable]:
    """The document's markables in text order, the longer first."""
    describer = _Describer(document)
    words, its_language = describer.words, describer.language
    turns = find_turns(document, words, describer.entities, its_language)
    denied = denied_extents(document, words, cues_of(its_language.code, cues), its_language)
    if document.markables is None:
        make_names_whole(words, describer.tokens, describer.entities)
        phrases = find_phrases(words, describer.entities, its_language)
        phrases = with_denied_phrases(phrases, denied, words)
        if turns:
            phrases = with_labels(phrases, {turn.opening: turn.label for turn in turns}, words)
    else:
        phrases = [given_phrase(words, extent) for extent in set(document.markables)]
    phrases.sort(key=lambda phrase: (phrase.first, -phrase.stop))
    markables = [describer.describe(phrase, position) for position, phrase in enumerate(phrases)]
    for position in denied_phrases(phrases, denied):
        markables[position].negated = True
    mark_turns(markables, turns, its_language)
    compare(markables, its_language.possessives_embed)
    mark_described(markables, [phrase.head for phrase in phrases], words, its_language)
    mark_tags(markables, words)
    mark_quotations(markables, words, document, its_language)
    names.spell_out(markables)
    return markables


def _numbers(phrase: Phrase, tokens: Sequence[Token], numerals: Sequence[str]) -> list[str]:
    """The numbers and tags of the head and its close modifiers: the 20 mg dose, tank 2."""
    words = [phrase.head]
    for word in words:  # The list grows as it is walked.
        close = word.having(s.NUMBER, s.NOUN, s.NAME, s.ADVERB, s.ADJECTIVE)
        # The "year" of "67-year-old" has no function of its own.
        close += word.having(s.OTHER) if word.function == s.ADJECTIVE else []
        words += [c for c in close if phrase.first <= c.index < phrase.stop]
    words = [w for w in words if w.pos == "NUM" or is_tag(tokens[w.index].form)]
    forms = [word.form for word in sorted(words, key=lambda word: word.index)]
    return [str(numerals.index(form)) if form in numerals else form for form in forms]


class _Describer:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.tokens = document.tokens or ()
        self.language = language(document.language)
        self.words = s.tree(document)
        named = (e._replace(label=usual_label(e.label)) for e in document.entities or ())
        self.entities = entity_of_each_word(named, len(self.words))
        self.names = NameFinder(
            document.text, self.tokens, self.words, self.entities, self.language
        )
        self.sentences: list[int] = []
        for number, stop in enumerate((*document.sentences[1:], len(self.words))):
            self.sentences += [number] * (stop - len(self.sentences))

    def describe(self, phrase: Phrase, position: int) -> Markable:
        head, token = phrase.head, self.tokens[phrase.head.index]
        start, end = self.tokens[phrase.first].start, self.tokens[phrase.stop - 1].end
        dependents = [c for c in head.children if phrase.first <= c.index < phrase.stop]
        before = [c for c in dependents if c.index < head.index and c.function in _PREMODIFIERS]
        functions = {child.function for child in dependents}
        adjectives = [c for c in before if c.function == s.ADJECTIVE]
        # Degree may sit on the adjective, on its adverb ("more recent") or on an elliptical head.
        graded = [head, *adjectives, *(x for c in (head, *adjectives) for x in c.having(s.ADVERB))]
        graded = [word for word in graded if phrase.first <= word.index < phrase.stop]
        nouns = [c for c in dependents if c.function in (s.NOUN, s.NAME)]
        form = self._form(head)
        # A conjunct has the role of the whole coordination.
        top = head
        while (
            top.function == s.CONJUNCT
            and self.words[top.head].pos in s.NOMINAL
            and top.head < top.index
        ):
            top = self.words[top.head]
        above = self.words[top.head]
        verb = self._verb(top)
        pronoun = self.language.personal_pronouns.get(head.form) if form == "pronoun" else None
        cases = [c for c in head.having(s.CASE) or top.having(s.CASE) if c.tag != "POS"]
        modifies = top.function in (s.PP, s.POSSESSOR, s.NOUN, s.NAME) and above is not top
        modifies = modifies and above.pos not in ("VERB", "AUX", "ADV")
        determiner = self._determiner(head, before)
        name, name_id = self.names.name(phrase, form, determiner, self._entity(phrase))
        number = "plural" if phrase.coordinated else self._number(head, form)
        gender = pronoun.gender if pronoun else self.language.gender(head)
        by_title = self._gender_by_title(phrase) if name else ""
        markable = Markable(
            gender=by_title or gender,
            titled=bool(by_title),
            compounds=self._compounds(phrase) if form == "common" else [],
            name=name,
            name_id=name_id,
            initials=names.initials(name),
            numbers=_numbers(phrase, self.tokens, self.language.name_hints.numerals),
            attributes=self._attributes(dependents),
            expletive=bool(pronoun) and self.language.is_expletive(head, self.words[head.head]),
            position=position,
            sentence=self.sentences[head.index],
            text=self.document.text[start : min(end, start + MAX_TEXT)],
            head=self.document.text[token.start : token.end],
            start_char=start,
            end_char=end,
            head_start=token.start,
            head_end=token.end,
            first_word=phrase.first,
            last_word=phrase.stop - 1,
            lemma=self._key(head),
            term=self._term(head),
            form=form,
            determiner=determiner,
            number=number,
            person=pronoun.person if pronoun else 3,
            role=_ROLES.get(top.function, "other"),
            entity=self._entity(phrase),
            preposition=cases[0].form if cases else "",
            governor=self._key(above) if modifies else "",
            verb=verb.lemma or verb.form if verb else "",
            clause=verb.index if verb else -1,
            coordinated=phrase.coordinated,
            comparative=any("Degree=Cmp" in w.morph or w.tag in ("JJR", "RBR") for w in graded),
            superlative=any("Degree=Sup" in w.morph or w.tag in ("JJS", "RBS") for w in graded),
            ordinal=any(map(self.language.is_ordinal, graded)),
            has_adjective=bool(adjectives),
            has_noun=any(c.function == s.NOUN or form != "name" for c in nouns),
            has_name=any(self._form(c) == "name" for c in dependents if c.function != s.CONJUNCT),
            has_number=s.NUMBER in functions,
            has_possessor=s.POSSESSOR in functions,
            has_pp=s.PP in functions,
            has_clause=s.CLAUSE in functions,
            has_apposition=bool(head.having(s.APPOSITION)),
            modifiers=list(dict.fromkeys(self._modifiers(before, dependents))),
            arguments=list(
                dict.fromkeys(
                    self._key(c) for c in dependents if c.function in (s.NOUN, s.POSSESSOR, s.PP)
                )
            ),
        )
        if name:
            markable.name_words, markable.name_head = names.name_words(markable, self.language)
        return markable

    def _gender_by_title(self, phrase: Phrase) -> str:
        titles, at = self.language.name_hints.gendered_titles, phrase.head.index
        before = self.words[max(phrase.first, at - 4) : at]
        forms = (word.form.rstrip(".") for word in before if word.head == at)
        return next(filter(None, map(titles.get, forms)), "")

    def _id(self, text: str) -> str:
        return lemma_id(self.language.code, text)

    def _pronoun(self, word: Word) -> str | None:
        pronoun = self.language.personal_pronouns.get(word.form)
        is_pronoun = word.pos in ("PRON", "DET") and "PronType=Art" not in word.morph
        return pronoun.lemma if pronoun and is_pronoun else None

    def _key(self, word: Word) -> str:
        if self._is_percent(word):
            return self._id("%")
        if word.pos not in ("NOUN", "PROPN"):
            return self._id(self._pronoun(word) or folded(word.form))
        return self._id(lemma_key(self.language.code, word.form))

    def _term(self, word: Word) -> str:
        if self._form(word) == "name":
            return self._id(self.language.name(self.names.parts(word)))
        if word.pos == "NOUN" and not self._is_percent(word):
            return self._id(whole_lemma(self.language.code, word.form))
        return self._key(word)

    def _modifiers(self, before: list[Word], dependents: list[Word]) -> list[str]:
        lemmas = []
        for word in before + [
            c for c in dependents if c.function in (s.ADJECTIVE, s.ADVERB, s.POSSESSOR)
        ]:
            if word.pos in ("NOUN", "PROPN") or self._pronoun(word):
                lemmas.append(self._term(word))
            else:
                lemmas.append(self._id(self.language.modifier_lemma(word)))
            # "South Korean officials", "the U.S. Army chief"
            entity = self.entities[word.index]
            if entity and entity.stop - entity.first > 1 and entity.stop <= word.head:
                lemmas.append(self._id(self.language.name(self.words[entity.first : entity.stop])))
            lemmas += [self._id(c.form) for c in word.having(s.ADJECTIVE, s.NOUN, s.NAME)]
        return lemmas

    def _attributes(self, dependents: list[Word]) -> list[str]:
        """What narrows the head down, which a later mention may leave out but not add to."""
        kinds = (s.ADJECTIVE, s.NUMBER, s.NOUN, s.NAME, s.POSSESSOR, s.PP, s.CLAUSE)
        words = (
            self._id(self.language.modifier_lemma(c)) if c.pos == "ADJ" else self._key(c)
            for c in dependents
            if c.function in kinds
        )
        return list(dict.fromkeys(words))

    def _compounds(self, phrase: Phrase) -> list[str]:
        """The head with the words next to it, as in a list: first officer, head of state."""
        head, compounds = phrase.head, []
        text = lemma = whole_lemma(self.language.code, head.form)
        for word in reversed(self.words[max(phrase.first, head.index - 3) : head.index]):
            if word.pos not in ("NOUN", "PROPN", "ADJ", "VERB") and word.form != "-":
                break
            # As an adjective stands in a name, whatever its case.
            form = self.language.name([word, head]).split()[0] if word.pos == "ADJ" else word.form
            compounds.append(text := f"{form} {text}")
        after = [w.form for w in self.words[head.index + 1 : min(phrase.stop, head.index + 4)]]
        if after and after[0] in self.language.of_words:
            compounds += [" ".join([lemma, *after[:stop]]) for stop in range(2, len(after) + 1)]
        return [self._id(folded(text).replace(" - ", "-")) for text in compounds]

    def _is_percent(self, word: Word) -> bool:
        if word.form == "cent":
            return word.index > 0 and self.words[word.index - 1].form == "per"
        return word.form in self.language.percent or word.form.endswith("%")

    def _form(self, word: Word) -> str:
        entity = self.entities[word.index]
        if self._is_percent(word):
            return "percentage"
        if word.pos == "NUM" or (word.form == "one" and not word.having(s.DETERMINER, s.ADJECTIVE)):
            return "number"
        if word.pos == "PROPN":
            return "name"
        if word.form in self.language.indefinite_pronouns:
            return "indefinite_pronoun"
        if word.pos == "NOUN":
            # The tagger often misses that a capitalised noun is part of a name: Vereinte Nationen.
            named = entity and entity.label in NAMED and self.tokens[word.index].form[0].isupper()
            whole = entity and (
                entity.stop - entity.first > 1
                or entity.label == "GPE"  # Leeds, taken for a plural
                or self.tokens[word.index].form.isupper()
            )
            return "name" if named and whole else "common"
        return "pronoun" if word.pos in ("PRON", "DET") else "other"

    def _determiner(self, head: Word, before: list[Word]) -> str:
        determiners = [c for c in before if c.function == s.DETERMINER]
        for word in determiners + head.having(s.CASE):
            if kind := self.language.determiner(word):
                return kind
        if any(c.function == s.POSSESSOR for c in before):
            return "possessive"
        return "quantifier" if determiners else "none"

    def _number(self, word: Word, form: str) -> str:
        pronoun = self.language.personal_pronouns.get(word.form) if form == "pronoun" else None
        if pronoun and pronoun.number:
            return pronoun.number
        if "Number=Plur" in word.morph or word.tag in ("NNS", "NNPS"):
            return "plural"
        return "singular" if "Number=Sing" in word.morph or word.tag in ("NN", "NNP") else ""

    def _entity(self, phrase: Phrase) -> str:
        entity = self.entities[phrase.head.index]
        recognised = entity.label if entity else ""
        given = usual_label(self.document.types.get(phrase.extent, ""))
        # A given "place" does not say whether it is a country.
        return recognised if not given or (given, recognised) == ("LOC", "GPE") else given

    def _verb(self, word: Word) -> Word | None:
        for _ in range(20):
            if word.head == word.index:
                break
            word = self.words[word.head]
            if word.pos in ("VERB", "AUX"):
                return word
        return None


def describing(document: Document) -> Callable[[Extent, int], Markable]:
    """A function that makes a markable of any words, at a position."""
    describer = _Describer(document)
    return lambda extent, at: describer.describe(given_phrase(describer.words, extent), at)
