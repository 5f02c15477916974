"""German."""

import re
from collections.abc import Sequence

from kg.languages.base import LabelHints, Language, Pronoun, Word, by_word, pronouns, word_set
from kg.languages.de.clauses import CLAUSE_HINTS
from kg.languages.de.hints import LIST_HINTS
from kg.languages.de.lemmas import adjective_stem, compound_head, possible_heads, whole_lemma
from kg.languages.de.names import NAME_HINTS
from kg.languages.de.patterns import GRAMMAR
from kg.languages.de.recipe import RECIPE
from kg.languages.de.wording import gender, wording
from kg.languages.lemmas import folded

_DEFINITE = word_set("der die das den dem des")
_CONTRACTED = word_set(
    "am ans aufs beim durchs fürs hinterm im ins ums überm übers vom vorm zum zur"
)
_ORDINAL = re.compile(r"(ers|zwei|drit|vier|fünf|sechs|sieb|ach|neun|zehn)te[mnrs]?|\d+\.")


def _determiner(word: Word) -> str | None:
    if word.form in _DEFINITE or word.form in _CONTRACTED:
        return "definite"
    if re.fullmatch(r"ein(e[mnrs]?)?", word.form):
        return "indefinite"
    return "demonstrative" if re.fullmatch(r"(dies|jen)(e[mnrs]?)?", word.form) else None


def _name(words: Sequence[Word]) -> str:
    """Names inflect too: des Irans, den Vereinigten Staaten."""
    parts = [adjective_stem(w.form) + "e" if w.tag == "ADJA" else w.form for w in words]
    if words[-1].form.endswith("s"):
        parts[-1] = whole_lemma(folded(parts[-1]))
    return " ".join(parts[1:] if parts[0] in _DEFINITE and len(parts) > 1 else parts)


_MULTILINGUAL_ENCODERS = {
    "small": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "base": "FacebookAI/xlm-roberta-base",
}


def _inflected(*stems: str) -> str:
    return " ".join(stem + end for stem in stems for end in ("", "e", "em", "en", "er", "es"))


NEAREST_PREPOSITIONS = by_word(
    **{
        "of": "von vom",
        "in": "in im",
        "for": "für fürs",
        "from": "aus seit ab",
        "at": "an am bei beim",
        "to": "zu zum zur bis ans",
        "on": "auf aufs",
        "with": "mit",
        "by": "durch",
        "about": "über",
        "against": "gegen",
        "after": "nach",
        "between": "zwischen",
        "before": "vor",
        "during": "während",
        "near": "neben nahe",
        "under": "unter",
        "into": "ins",
        "around": "um",
        "outside": "außerhalb",
        "inside": "innerhalb",
    }
)

LANGUAGE = Language(
    code="de",
    english_name="German",
    pipeline="de_core_news_md",
    encoders={
        "small": _MULTILINGUAL_ENCODERS["small"],
        "base": "google-bert/bert-base-german-cased",
        "large": "FacebookAI/xlm-roberta-large",
    },
    multilingual_encoders=_MULTILINGUAL_ENCODERS,
    recipe=RECIPE,
    scheme="tiger",
    personal_pronouns=pronouns(
        (f"ich mich mir {_inflected('mein')}", 1, "singular", ""),
        (f"wir uns {_inflected('unser')}", 1, "plural", ""),
        (f"du dich dir {_inflected('dein')}", 2, "singular", ""),
        (f"euch euer {_inflected('eur')}", 2, "plural", ""),
        ("er ihn", 3, "singular", "masculine"),
        ("es", 3, "singular", "neuter"),
        (f"sie ihnen {_inflected('ihr')}", 3, "", "feminine"),
    )
    | dict.fromkeys(
        f"ihm {_inflected('sein')}".split(), Pronoun("er", 3, "singular", "masculine neuter")
    ),
    indefinite_pronouns=word_set(
        _inflected("all", "ander", "beid", "ein", "einig", "etlich", "jed", "kein", "manch")
        + " "
        + _inflected("mehrer", "meist", "viel", "wenig")
    ),
    adverbial_nouns=frozenset(),
    relative_tags=word_set("PRELS PRELAT PWS PRF"),
    percent=word_set("% prozent"),
    determiner=_determiner,
    modifier_lemma=lambda word: adjective_stem(word.form) if word.pos != "NUM" else word.form,
    is_ordinal=lambda word: bool(_ORDINAL.fullmatch(word.form)),
    name=_name,
    prepositions_in_markables=True,
    possessives_embed=False,
    gender=lambda word: gender(word.morph),
    is_expletive=lambda word, _head: word.label in ("ep", "ph", "expl"),
    copulas=word_set("sein"),
    speech_verbs=word_set(
        "sagen fragen erklären antworten rufen meinen schreiben betonen flüstern"
    ),
    wording=wording,
    whole_lemma=whole_lemma,
    compound_head=compound_head,
    name_part=("NE", "pnc"),
    name_hints=NAME_HINTS,
    clause_hints=CLAUSE_HINTS,
    label_hints=LabelHints(
        articles=_DEFINITE,
        general_nouns=word_set("gerät maschine einheit"),
        noun_endings=("n", "s", "e", "en", "es"),
        modifier_stem=adjective_stem,
        compound_heads=possible_heads,
    ),
    of_words=word_set("von vom"),
    nearest_prepositions=NEAREST_PREPOSITIONS,
    grammar=GRAMMAR,
    resources=("translations", "germanet"),
    list_hints=LIST_HINTS,
    corpora=("dirndl",),
)
