"""The words around English names and dates. The lists are model-labelled."""

from kg.languages.base import NameHints, by_word, month_forms, word_set

_PREPOSITIONS = word_set("of for in on at to")

NAME_HINTS = NameHints(
    months=month_forms(
        *("january jan", "february feb", "march mar", "april apr", "may", "june jun", "july jul"),
        *("august aug", "september sep sept", "october oct", "november nov", "december dec"),
    ),
    weekdays=word_set("monday tuesday wednesday thursday friday saturday sunday"),
    numerals="zero one two three four five six seven eight nine ten eleven twelve".split(),
    titles=word_set(
        "mr mrs ms miss mx dr doctor prof professor sir dame lord lady madam rev reverend father "
        "sister brother aunt uncle king queen prince princess emperor pope bishop president "
        "vice prime minister chancellor governor gov senator sen rep representative congressman "
        "congresswoman secretary mayor judge justice chief chairman general gen admiral colonel "
        "col major captain capt lieutenant lt sergeant sgt officer inspector detective"
    ),
    greetings=word_set("dear dearest hi hello hey"),
    gendered_titles=by_word(masculine="mr sir lord", feminine="mrs ms miss dame lady"),
    name_endings=by_word(
        person="jr sr",
        place="city",
        organization="inc corp corporation co company ltd limited llc plc",
    ),
    prepositions=_PREPOSITIONS,
    locatives=word_set("in near"),
    joining_words=_PREPOSITIONS | word_set("the and s no"),
    local_nouns=word_set(
        "figure fig table section chapter page part paragraph appendix annex exhibit attachment "
        "step item note example exercise question equation phase stage group case speaker user "
        "participant patient sample experiment option"
    ),
    narrowing_words=word_set(
        "north south east west northern southern eastern western northeast northwest southeast "
        "southwest northeastern northwestern southeastern southwestern central upper lower inner "
        "outer greater mainland downtown ancient sub-saharan"
    ),
    dispensable_nouns=by_word(
        place="city town state", organization="university foundation group institute agency"
    ),
    vague_persons=word_set(
        "mr mrs ms miss dr sir man woman person boy girl child kid guy lady gentleman one friend "
        "colleague neighbour neighbor member father mother parent son daughter brother sister "
        "husband wife partner native resident citizen figure leader head winner fan supporter "
        "advocate critic founder owner expert candidate speaker guest patient victim graduate"
    ),
)
