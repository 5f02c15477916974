"""English."""

import re
from collections.abc import Sequence

from kg.languages.base import Language, Word, pronouns, word_set
from kg.languages.en.lemmas import whole_lemma
from kg.languages.en.patterns import GRAMMAR

_DETERMINERS = {
    "the": "definite",
    **dict.fromkeys(("a", "an"), "indefinite"),
    **dict.fromkeys(("this", "that", "these", "those"), "demonstrative"),
}
_ORDINAL = re.compile(
    r"first|second|third|(four|fif|six|seven|eigh|nin|ten|eleven|twelf)th|\d+(st|nd|rd|th)"
)


def _name(words: Sequence[Word]) -> str:
    text = " ".join(word.form for word in words if word.tag != "POS")
    return text.removeprefix("the ").replace(" - ", "-")


LANGUAGE = Language(
    code="en",
    english_name="English",
    pipeline="en_core_web_md",
    encoder="FacebookAI/roberta-base",
    scheme="clear",
    common_words=word_set(
        "the and that with this from have has had were are been they their which would not but "
        "his her she it its for of to you about at by our there what when who can or into "
        "than them then some your be all"
    ),
    personal_pronouns=pronouns(
        ("i me my mine myself", 1, "singular"),
        ("we us our ours ourselves 's", 1, "plural"),
        ("you your yours yourself yourselves", 2, ""),
        ("he him his himself", 3, "singular"),
        ("she her hers herself", 3, "singular"),
        ("it its itself", 3, "singular"),
        ("they them their theirs themselves", 3, "plural"),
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
    whole_lemma=whole_lemma,
    grammar=GRAMMAR,
    counted_prepositions="top3",
    resources=("wordnet", "nombank", "treebank", "inquirer"),
)
