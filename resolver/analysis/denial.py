"""Find the phrases that a text denies: no fever, denies pain, a leak was not found."""

from collections.abc import Iterator, Sequence

from kg.languages.base import Language
from resolver.analysis import syntax as s
from resolver.analysis.cues import Cues
from resolver.analysis.denied_lists import Item, ListReader, is_finite
from resolver.analysis.document import Document, Extent
from resolver.analysis.phrases import Phrase
from resolver.analysis.syntax import Word

MAX_STRETCH = 200  # words
MAX_GAP = 4  # words between a negation and its verb
_STOPS = (".", ";", "!", "?")
_MODIFIERS = (s.NOUN, s.NAME, s.POSSESSOR)
_BETWEEN_VERBS = ("AUX", "ADV", "PART", "PRON")


def denied_extents(
    document: Document, words: list[Word], cues: Cues, language: Language
) -> list[Extent]:
    """Each goes from the first word of a denied phrase to its head."""
    extents = {
        Extent(first + item.extent.first, first + item.extent.stop)
        for first, stop in _stretches(document, words)
        for item in _Stretch(words[first:stop], cues, language).denied()
    }
    return sorted(extents)


def _stretches(document: Document, words: list[Word]) -> Iterator[Extent]:
    """Sentences, but for those that the parser began in mid-line without a stop before them."""
    tokens, starts, first = document.tokens or (), set(document.sentences), 0
    for at, word in enumerate(words):
        opens_a_line = at in starts and "\n" in document.text[tokens[at - 1].end : tokens[at].start]
        if opens_a_line or at - first == MAX_STRETCH:
            yield Extent(first, at)
            first = at
        # The stop of an abbreviation ends nothing: neg. for influenza.
        following = tokens[at + 1].form if at + 1 < len(tokens) else ""
        if word.form in _STOPS and not (
            word.form == "." and at + 1 not in starts and following.islower()
        ):
            yield Extent(first, at)
            first = at + 1
    yield Extent(first, len(words))


class _Stretch:
    def __init__(self, words: Sequence[Word], cues: Cues, language: Language) -> None:
        self.words, self.cues, self.hints = words, cues, language.clause_hints
        self.lists = ListReader(words, cues, language)

    def denied(self) -> Iterator[Item]:
        words, cues, at = self.words, self.cues, 0
        while at < len(words):
            length, excepted = cues.before.length_at(words, at), cues.exception.length_at(words, at)
            if excepted and excepted >= length:
                at += excepted
                continue
            if length:
                yield from self._after_cue(at, at + length)
            elif words[at].form in self.hints.negations:
                yield from self._by_negated_verb(at)
            if length := cues.after.length_at(words, at):
                yield from self._before_cue(at, at + length)
            at += 1

    def _after_cue(self, first: int, stop: int) -> Iterator[Item]:
        cue, last = self.words[first], self.words[stop - 1]
        # Who "was denied a loan" has not said that there is none.
        is_passive = (
            cue.tag == "VBN" and last is cue and any(c.label == "auxpass" for c in cue.children)
        )
        is_negated = first > 0 and self.words[first - 1].form in self.hints.negations  # not free of
        if is_passive or is_negated or (cue.pos == "VERB" and self._is_hedged(first)):
            return
        has_a_second_half = any(word.form in self.hints.alternatives for word in self.words[stop:])
        if cue is last and cue.form in self.hints.negations and not has_a_second_half:
            return  # "Neither seal" speaks of two that are there, unlike "neither rust nor wear".
        opens = [word.pos for word in self.words[first + 1 : stop + 1]]
        if cue.form in self.hints.negations and opens == ["ADP", "PROPN"]:
            return  # "Not in London" denies no London, unlike "not in distress".
        # What someone denies with "the" is a known thing, such as a rumour, and is there.
        is_preposition = last.pos == "ADP" and cue.form not in self.hints.negations
        is_determiner = cue.form in self.hints.negative_words
        yield from self.lists.read(stop, definite=is_preposition, after_and=not is_determiner)

    def _before_cue(self, first: int, stop: int) -> Iterator[Item]:
        # With an object or a clause after it, the cue is about that: Smith denied that he took it.
        is_last = stop == len(self.words) or not (
            self._opens_a_phrase(stop) or self.words[stop].pos == "SCONJ"
        )
        is_last = is_last and not any(
            w.form in self.hints.carrier_prepositions for w in self.words[stop : stop + 1]
        )
        if is_last and not self._is_hedged(first):
            yield from self._subjects(first, definite=True)

    def _by_negated_verb(self, negation: int) -> Iterator[Item]:
        """It did not show a leak; a leak was not seen; he did not take any pills."""
        words, verb = self.words, self._verb_of(negation)
        if verb is None:
            return
        after = verb + 1
        while after < len(words) and words[after].form in self.hints.carrier_prepositions:
            after += 1
        is_listed = self.cues.verb.has(words[verb])
        if verb > negation and after < len(words) and self._opens_a_phrase(after):
            is_hedged = any(w.tag == "MD" for w in words[max(negation - 1, 0) : verb])
            if (is_listed and not is_hedged) or words[after].form in self.hints.denied_determiners:
                yield from self.lists.read(after, definite=False, after_and=True)
        elif is_listed and words[verb].tag != "VB":
            yield from self._subjects(min(verb, negation), definite=False)

    def _verb_of(self, negation: int) -> int | None:
        words = self.words
        for at in range(negation + 1, min(negation + 1 + MAX_GAP, len(words))):
            is_helper = (
                at + 1 < len(words) and words[at + 1].tag == "VBN" and words[at].pos == "AUX"
            )
            if (self.cues.verb.has(words[at]) and not is_helper) or words[at].pos == "VERB":
                return at
            if words[at].pos not in _BETWEEN_VERBS:
                break
        head = words[negation].head - words[0].index
        return head if 0 <= head < negation and words[head].tag in ("VVFIN", "VAFIN") else None

    def _opens_a_phrase(self, at: int) -> bool:
        word = self.words[at]
        return word.pos in (*s.NOMINAL, "DET", "ADJ") or word.tag in ("VBG", "VBN")

    def _helpers_before(self, at: int) -> Sequence[Word]:
        first = at
        while first and self.words[first - 1].pos in _BETWEEN_VERBS:
            first -= 1
        return self.words[first:at]

    def _is_hedged(self, cue: int) -> bool:
        """It cannot be ruled out; it is to be ruled out; it should be ruled out."""
        return any(
            word.form in self.hints.negations
            or word.tag in ("TO", "PTKZU")
            or self.hints.modals.get(word.lemma) == "ordered"
            for word in self._helpers_before(cue)
        )

    def _subjects(self, verb: int, definite: bool) -> Iterator[Item]:
        """The list that opens the clause of the verb at this place."""
        words = self.words
        verb -= 1 if verb and words[verb - 1].form == ":" else 0
        is_a_field = words[verb].pos == "PUNCT"  # Fever: none
        first = stop = verb - len(self._helpers_before(verb))
        if first and is_finite(words[first - 1]):  # Ein Erguss ließ sich nicht nachweisen.
            first = stop = first - 1
        while first and not self._ends_a_clause(first - 1):
            first -= 1
        while first < stop and words[first].pos in ("CCONJ", "PUNCT", "ADV"):
            first += 1
        if is_a_field:
            commas = [at for at in range(first, stop) if words[at].form == ","]
            first = commas[-1] + 1 if commas else first
        reader = ListReader(words[:stop], self.cues, self.lists.language)
        return reader.read(first, definite=definite, after_and=True)

    def _ends_a_clause(self, at: int) -> bool:
        word = self.words[at]
        if word.form == "," and any(map(is_finite, self.words[:at])):
            return True
        return word.form == ":" or is_finite(word) or bool(self.cues.end.length_at(self.words, at))


def with_denied_phrases(
    phrases: list[Phrase], denied: Sequence[Extent], words: list[Word]
) -> list[Phrase]:
    """Mend what a wrong tree made of the denied phrases: add those that it lacks, and cut from the
    others what stands before the cue. No phrase comes to cross another."""
    heads = {phrase.head.index for phrase in phrases}
    edges = {edge for phrase in phrases for edge in phrase.extent}
    ends = {phrase.stop for phrase in phrases}
    opening_of = {at: extent.first for extent in denied for at in range(*extent)}
    mended: dict[Extent, Phrase] = {}
    for phrase in phrases:
        # The word before a denied phrase is its cue, which may belong to it.
        first = opening_of.get(phrase.head.index, 0)
        if phrase.first < first - 1 and ends.isdisjoint(range(first, phrase.head.index + 1)):
            phrase = phrase._replace(first=first - 1 if words[first - 1].pos == "DET" else first)
        mended.setdefault(phrase.extent, phrase)
    for first, stop in denied:
        if heads.isdisjoint(range(first, stop)):
            is_crossed = not edges.isdisjoint(range(first + 1, stop))
            phrase = Phrase(stop - 1 if is_crossed else first, stop, words[stop - 1])
            mended.setdefault(phrase.extent, phrase)
    return list(mended.values())


def denied_phrases(phrases: Sequence[Phrase], denied: Sequence[Extent]) -> set[int]:
    """The positions of the phrases that stand for the denied ones. `phrases` are in text order."""
    # The innermost phrase of each head, which is no coordination if there is another.
    by_head = {phrase.head.index: position for position, phrase in enumerate(phrases)}
    positions = set[int]()
    for extent in denied:
        heads = [at for at in range(*extent) if at in by_head]
        # A name or a possessor before the head only says which thing is denied.
        chief = [at for at in heads if phrases[by_head[at]].head.function not in _MODIFIERS]
        positions.update(by_head[at] for at in chief or heads[-1:])
    return positions
