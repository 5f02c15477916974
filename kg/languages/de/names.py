"""The words around German names and dates. The lists are model-labelled."""

from kg.languages.base import NameHints, by_word, month_forms, word_set

_PREPOSITIONS = word_set("von vom für in im an am auf zu zum zur der des")

NAME_HINTS = NameHints(
    number_part=("CARD", "nk"),
    months=month_forms(
        *("januar jänner jan", "februar feb", "märz", "april apr", "mai", "juni", "juli"),
        *("august aug", "september sep sept", "oktober okt", "november nov", "dezember dez"),
    ),
    weekdays=word_set("montag dienstag mittwoch donnerstag freitag samstag sonnabend sonntag"),
    numerals="null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf".split(),
    titles=word_set(
        "herr herrn frau dr doktor prof professor professorin könig königin kaiser kaiserin prinz "
        "prinzessin graf gräfin papst bischof präsident präsidentin kanzler kanzlerin minister "
        "ministerin bundeskanzler bundeskanzlerin bürgermeister bürgermeisterin kollege kollegin "
        "general onkel tante"
    ),
    greetings=word_set("liebe lieber liebes hallo hi sehr"),
    gendered_titles=by_word(masculine="herr herrn", feminine="frau"),
    name_endings=by_word(person="jr sr", organization="ag gmbh kg se co"),
    prepositions=_PREPOSITIONS,
    locatives=word_set("in nach"),
    joining_words=_PREPOSITIONS | word_set("die das dem den und nr"),
    local_nouns=word_set(
        "abbildung abb tabelle abschnitt kapitel seite teil absatz anhang anlage schritt punkt "
        "beispiel aufgabe frage phase stufe gruppe fall sprecher patient probe versuch"
    ),
    dispensable_nouns=by_word(place="stadt land", organization="gruppe konzern stiftung firma"),
    vague_persons=word_set(
        "herr frau dr mann mensch person junge mädchen kind dame freund freundin kollege kollegin "
        "nachbar nachbarin mitglied vater mutter sohn tochter bruder schwester ehemann ehefrau "
        "partner partnerin bürger chef chefin gründer kandidat gast patient patientin opfer"
    ),
)
