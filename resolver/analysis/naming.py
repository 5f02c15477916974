"""Choose an entity's name among its mentions, and list its other names."""

from collections import Counter
from collections.abc import Sequence

from kg.languages import language
from kg.languages.base import Written
from resolver.analysis.document import Analysis, Extent, Markable
from resolver.analysis.layout import plain
from resolver.analysis.names import agree, is_acronym

MAX_NAME_WORDS = 8


def naming_mention(mentions: Sequence[Markable]) -> Markable:
    """The proper name that most mentions agree with, or else the phrase that says the most."""
    if names := [m for m in mentions if m.name]:
        counts = Counter(m.name_id for m in names)
        by_words = Counter(map(_words, names))
        support = {
            words: sum(count for other, count in by_words.items() if other and agree(words, other))
            for words in by_words
        }

        def rank(m: Markable) -> tuple[object, ...]:
            # A speaker's role or number has no words, and so gives way to any name.
            words = _words(m)
            is_full = len(words) > 1 and not is_acronym(m)
            return bool(words), support[words], is_full, counts[m.name_id], len(words), -m.position

        return max(names, key=rank)

    # "We" says more of who is meant than what we are said to be.
    has_speaker = any(m.person < 3 for m in mentions)
    heads = Counter(m.lemma for m in mentions)

    def telling(m: Markable) -> tuple[object, ...]:
        is_predicate = m.role == "predicate"
        is_noun = m.form != "pronoun" and not (is_predicate and has_speaker)
        detail = sum((m.has_name, m.has_noun, m.has_adjective, m.has_pp))
        kind = is_noun, is_noun and m.form == "common", not is_predicate
        return *kind, heads[m.lemma], detail, -m.position

    return max(mentions, key=telling)


def _words(m: Markable) -> tuple[str, ...]:
    """A markable that an earlier release stored has its name, but not the words of it."""
    is_label = m.role == "speaker"
    return tuple(m.name_words or (() if is_label else m.name.lower().split()))


def name_of(analysis: Analysis, m: Markable) -> str:
    if m.titled and len(m.name_words) == 1:
        return _with_title(m)
    if m.name:
        return m.name
    plain_form = m.lemma.partition(":")[2]
    if m.form == "pronoun" and plain_form not in ("", m.head.lower()):
        pronoun = Written(plain_form, "", "", "PRON", "", "")
        return language(analysis.document.language).wording([pronoun], 0, None)
    return worded(analysis, m)


def _with_title(m: Markable) -> str:
    """A surname alone would not tell Mr. Berg from Mrs. Berg."""
    before, _, _ = plain(m.text).partition(m.name)
    return " ".join([*before.split()[-1:], m.name])


def aliases(naming: Markable, mentions: Sequence[Markable]) -> tuple[str, ...]:
    """The other names, each as it is first written."""
    names: dict[str, str] = {}
    for m in mentions:
        if m.name and m.name_id != naming.name_id:
            names.setdefault(m.name_id, m.name)
    return tuple(names.values())


def worded(analysis: Analysis, m: Markable, preposition: str | None = None) -> str:
    """A markable as it reads out of its sentence: short, and perhaps after a preposition."""
    document = analysis.document
    tokens = (document.tokens or ())[m.first_word : m.last_word + 1]
    head = next((at for at, token in enumerate(tokens) if token.end > m.head_start), 0)
    # What follows the head is kept up to a clause or a comma, and only if it is short.
    stop = next(
        (
            at
            for at, t in enumerate(tokens)
            if at > head
            and (t.pos in ("VERB", "AUX", "SCONJ") or t.form in ",;:()" or t.tag == "POS")
            if not (m.coordinated and t.form == ",")
        ),
        len(tokens),
    )
    ends_well = stop == len(tokens) or tokens[stop - 1].pos in ("NOUN", "PROPN", "NUM")
    # "The guards at the girl's school" are not "the guards at the girl".
    cuts_a_possessor = stop < len(tokens) - 1 and tokens[stop].tag == "POS"
    most_words = 2 * MAX_NAME_WORDS if m.coordinated else MAX_NAME_WORDS
    if not ends_well or cuts_a_possessor or stop > most_words:
        stop = head + 1
    first = max(head + 1 - MAX_NAME_WORDS, 0)
    if m.name:
        first, stop = _around_name(m, [t.form for t in tokens], head)
        if first > 0 and (tokens[first - 1].pos == "DET" or tokens[first - 1].tag == "APPRART"):
            first -= 1  # the name keeps its article
    words = [
        Written(
            " ".join(plain(t.form).split()) or "_",
            " " if following.start > t.end else "",
            t.lemma,
            t.pos,
            t.tag,
            t.morph,
        )
        for t, following in zip(
            tokens[first:stop], [*tokens[first + 1 :], tokens[-1]], strict=False
        )
    ]
    return language(document.language).wording(words, head - first, preposition)


def _around_name(m: Markable, forms: list[str], head: int) -> Extent:
    """The words that spell its name, with the head if that stands before them: the pump P-101A."""
    name = "".join(m.name.split())
    for first in range(min(head + 1, len(forms) - 1), -1, -1):
        spelt = ""
        for stop, form in enumerate(forms[first:], first + 1):
            spelt += "".join(plain(form).split())
            # The last word may have the ending of a genitive.
            if spelt.removesuffix("s") == name.removesuffix("s") and stop > head:
                return Extent(min(first, head), stop)
            if not name.startswith(spelt):
                break
    return Extent(head, head + 1)
