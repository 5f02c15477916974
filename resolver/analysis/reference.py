"""What syntax and layout say of reference: which phrase describes which, and who is speaking."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from kg.languages.base import Language
from kg.languages.lemmas import folded, lemma_id
from resolver.analysis import syntax as s
from resolver.analysis.document import Document, Extent, Markable
from resolver.analysis.identifiers import is_tag
from resolver.analysis.names import abbreviates, is_acronym, name_words
from resolver.analysis.syntax import Word
from resolver.analysis.turns import Label, Turn

NARRATOR = -1
_NEGATIONS = ("neg", "ng")


def mark_described(
    markables: list[Markable], heads: list[Word], words: list[Word], language: Language
) -> None:
    """Point each apposition to its anchor, and each predicate of a copula to its subject."""
    single = {h.index: m for m, h in zip(markables, heads, strict=True) if not m.coordinated}
    whole = {h.index: m for m, h in reversed(list(zip(markables, heads, strict=True)))}
    for m, head in zip(markables, heads, strict=True):
        above = words[head.head]
        if whole[head.index] is not m or above is head:
            continue
        if head.function == s.APPOSITION and above.index in single:
            # After a bracket or a colon there stands a source or a remark more often than a name.
            if words[m.first_word - 1].form not in ("(", "[", ":"):
                m.describes = single[above.index].position
        elif head.function == s.PREDICATE and above.lemma in language.copulas:
            subjects = [whole[c.index] for c in above.having(s.SUBJECT) if c.index in whole]
            is_denied = m.negated or any(c.label in _NEGATIONS for c in above.children)
            if subjects and not is_denied:
                m.describes = subjects[0].position


def mark_tags(markables: list[Markable], words: list[Word]) -> None:
    """Point a tag or an acronym to the phrase that it follows, whatever the tree says."""
    by_head = {m.head_start: m for m in markables if not m.coordinated}
    starts = sorted(by_head)
    for m in markables:
        if not (m.name and 0 < m.first_word == m.last_word):
            continue
        around = "".join(word.form for word in words[m.first_word - 1 : m.last_word + 2 : 2])
        at = bisect_left(starts, m.head_start)
        # The nearest head comes first, then those of the phrases around it.
        before = [by_head[start] for start in reversed(starts[max(at - 4, 0) : at])]
        before = [c for c in before if c.last_word >= m.first_word - 2 and c.form != "pronoun"]
        if is_acronym(m) and around == "()":
            before = [c for c in before if abbreviates(m.name, c.text.partition("(")[0])]
        elif is_tag(m.name) and around in ("()", ",,", ",.", ",;", ",") and not m.conjunct:
            before = [c for c in before if c.number != "plural" and not is_tag(c.name)]
            before = [c for c in before if c.entity not in ("DATE", "TIME")]
            # "On Monday, P-101A, the feed pump, failed" has it as its subject.
            before = before if around == "()" or m.role != "subject" else []
        else:
            continue
        if before:
            m.stands_for, m.role = before[0].position, "apposition"


def mark_turns(markables: list[Markable], turns: list[Turn], language: Language) -> None:
    """Make each label a name, and give what is said the position of its speaker's first label."""
    firsts, speakers = [m.first_word for m in markables], dict[Label, int]()
    for turn in turns:
        said = markables[bisect_left(firsts, turn.label.first) : bisect_left(firsts, turn.stop)]
        # Markables that came with the input may lack the label.
        if not said or said[0].last_word >= turn.label.stop:
            continue
        _as_label(said[0], turn, language)
        for m in said:
            m.speaker = m.turn = speakers.setdefault(turn.speaker, said[0].position)


def _as_label(m: Markable, turn: Turn, language: Language) -> None:
    if not (turn.is_named and m.name):
        m.name = " ".join(m.text.split())
        m.name_id = lemma_id(language.code, folded(m.name))
    m.form, m.role, m.entity, m.number, m.person = "name", "speaker", "PERSON", "singular", 3
    m.term, m.initials = m.name_id, ""
    # A role or a number leaves the speaker's name open, and so do initials.
    is_open = not turn.is_named or (m.name.isupper() and len(m.name) < 4)
    m.name_words, m.name_head = ([], "") if is_open else name_words(m, language)


def mark_quotations(
    markables: list[Markable], words: list[Word], document: Document, language: Language
) -> None:
    """Give the markables in a quotation the position of its speaker.

    A quotation whose speaker is not named gets a negative number of its own.
    """
    firsts = [m.first_word for m in markables]
    sayers = defaultdict(list)
    for m in markables:
        if m.role == "subject" and m.verb in language.speech_verbs:
            sayers[m.sentence].append(m)
    speaker, previous_stop = NARRATOR, 0
    for number, (first, stop) in enumerate(_quotations(words, document)):
        sentences = (bisect_right(document.sentences, at) - 1 for at in (first, stop - 1, stop))
        near = [m for n in sentences for m in sayers[n] if not first <= m.first_word < stop]
        if near:
            speaker = near[0].position
        elif speaker < 0 or not _goes_on(document, Extent(previous_stop, first)):
            speaker = NARRATOR - 1 - number
        previous_stop = stop
        for m in markables[bisect_left(firsts, first) : bisect_left(firsts, stop)]:
            is_whole_turn = m.turn >= 0 and not near and words[first - 1].form == ":"
            if m.role != "speaker" and not is_whole_turn:
                m.speaker = speaker


def _goes_on(document: Document, between: Extent) -> bool:
    """Only the rest of one sentence lies between two quotations, and names who speaks."""
    tokens = document.tokens or ()
    gap = document.text[tokens[between.first - 1].end : tokens[between.stop].start]
    first, last = (bisect_right(document.sentences, at) for at in (between.first, between.stop - 1))
    return between.first < between.stop and first == last and "\n" not in gap


def _quotations(words: list[Word], document: Document) -> Iterator[Extent]:
    """A quotation that is still open at the end of its paragraph ends there."""
    tokens, opening = document.tokens or (), None
    for word in words:
        gap = (
            document.text[tokens[word.index - 1].end : tokens[word.index].start]
            if word.index
            else ""
        )
        if opening is not None and gap.count("\n") > 1:
            yield Extent(opening, word.index)
            opening = None
        if word.form == '"':
            if opening is not None:
                yield Extent(opening, word.index + 1)
            opening = word.index if opening is None else None
