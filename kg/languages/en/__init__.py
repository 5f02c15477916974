"""English."""

import re
from collections.abc import Sequence

from kg.languages.base import LabelHints, Language, Word, Written, pronouns, word_set
from kg.languages.en.clauses import CLAUSE_HINTS
from kg.languages.en.lemmas import whole_lemma
from kg.languages.en.names import NAME_HINTS
from kg.languages.en.patterns import GRAMMAR
from kg.languages.en.recipe import RECIPE
from kg.languages.en.verbs import find_verbs

_DETERMINERS = {
    "the": "definite",
    **dict.fromkeys(("a", "an"), "indefinite"),
    **dict.fromkeys(("this", "that", "these", "those"), "demonstrative"),
}
# Titles, and the nouns that state a sex. Model-labelled.
_MALE = "mr sir lord king prince man boy father dad son brother husband uncle nephew grandfather"
_FEMALE = (
    "mrs ms miss lady queen princess woman girl mother mom mum daughter sister wife aunt niece "
    "grandmother"
)
_GENDERS = dict.fromkeys(_MALE.split(), "masculine") | dict.fromkeys(_FEMALE.split(), "feminine")
_ORDINAL = re.compile(
    r"first|second|third|(four|fif|six|seven|eigh|nin|ten|eleven|twelf)th|\d+(st|nd|rd|th)"
)


def _name(words: Sequence[Word]) -> str:
    text = " ".join(word.form for word in words if word.tag != "POS")
    return text.removeprefix("the ").replace(" - ", "-")


def _gender(word: Word) -> str:
    """That of a name is told by its title, and not by its last word: Coretta King."""
    parts = [child for child in word.children if word.pos == child.pos == "PROPN"]
    return next(filter(None, (_GENDERS.get(w.form.rstrip(".")) for w in parts[:1] or [word])), "")


def _is_expletive(word: Word, head: Word) -> bool:
    """It rains; it is hard to say; it seems that he left."""
    if word.form != "it" or not word.label.startswith(("nsubj", "expl")):
        return False
    complements = [c for c in head.children if c.label in ("acomp", "attr")]
    labels = {c.label for above in (head, *complements) for c in above.children}
    is_light = head.lemma in ("be", "seem", "appear", "take", "turn", "become") or head.pos == "ADJ"
    has_clause = is_light and bool(labels & {"ccomp", "xcomp", "csubj"})
    return word.label == "expl" or head.lemma in ("rain", "snow") or has_clause


def _wording(words: Sequence[Written], _head: int, preposition: str | None) -> str:
    text = "".join(word.text + word.space for word in words).strip()
    first = words[0]
    is_name = first.pos == "PROPN" or (first.pos == "ADJ" and not first.lemma.islower())
    if first.text.istitle() and not is_name and first.text != "I":
        text = text[0].lower() + text[1:]
    text = "I" if text == "i" else text
    return f"{preposition.removeprefix('member ')} {text}" if preposition else text


LANGUAGE = Language(
    code="en",
    english_name="English",
    pipeline="en_core_web_md",
    encoders={
        "small": "sentence-transformers/all-MiniLM-L6-v2",
        "base": "FacebookAI/roberta-base",
        "large": "FacebookAI/roberta-large",
    },
    recipe=RECIPE,
    scheme="clear",
    personal_pronouns=pronouns(
        ("i me my mine myself", 1, "singular", ""),
        ("we us our ours ourselves 's", 1, "plural", ""),
        ("you your yours yourself yourselves", 2, "", ""),
        ("he him his himself", 3, "singular", "masculine"),
        ("she her hers herself", 3, "singular", "feminine"),
        ("it its itself", 3, "singular", "neuter"),
        ("they them their theirs themselves", 3, "plural", ""),
    ),
    indefinite_pronouns=word_set(
        "all another any both each either few many most much neither none others several some"
    ),
    adverbial_nouns=word_set("home upstairs downstairs"),
    relative_tags=word_set("WDT WP WP$ EX"),
    percent=word_set("% percent cent pct"),
    determiner=lambda word: _DETERMINERS.get(word.form),
    modifier_lemma=lambda word: word.form,
    is_ordinal=lambda word: bool(_ORDINAL.fullmatch(word.form)),
    name=_name,
    prepositions_in_markables=False,
    possessives_embed=True,
    gender=_gender,
    gender_is_sex=True,
    is_expletive=_is_expletive,
    copulas=word_set("be"),
    speech_verbs=word_set("say tell ask add write reply answer explain state shout whisper cry"),
    wording=_wording,
    whole_lemma=whole_lemma,
    name_part=("NNP", "compound"),
    name_hints=NAME_HINTS,
    clause_hints=CLAUSE_HINTS,
    label_hints=LabelHints(
        articles=word_set("the a an"),
        noun_endings=("s",),
        general_nouns=word_set("one unit machine device"),
        modifier_stem=whole_lemma,
    ),
    find_verbs=find_verbs,
    of_words=word_set("of"),
    grammar=GRAMMAR,
    counted_prepositions="top3",
    resources=("wordnet", "nombank", "treebank", "inquirer"),
    corpora=("gumbridge", "isnotes", "tne"),
)
