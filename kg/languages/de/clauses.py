"""The words that shape a German clause. The lists are model-labelled."""

from kg.languages.base import ClauseHints, by_word, word_set

CLAUSE_HINTS = ClauseHints(
    negations=word_set("nicht nie niemals weder keineswegs keinesfalls"),
    negative_words=word_set(
        "kein keine keinem keinen keiner keines keinerlei niemand niemanden niemandem nichts weder"
    ),
    not_negated_by=word_set("nur bloß allein zuletzt"),
    contrasting_negations=word_set("nicht"),
    negating_prepositions=word_set("ohne statt anstatt"),
    carrier_prepositions=word_set("von für auf"),
    alternatives=word_set("oder noch bzw. /"),
    additions=word_set("und u. sowie"),
    agent_prepositions=word_set("von vom"),
    polite_subjects=word_set("sie"),
    passive_auxiliaries=word_set("werden sein"),
    perfect_auxiliary="sein",
    linking_verbs=word_set("sein werden bleiben scheinen wirken"),
    particle_comes_first=True,
    modals=by_word(
        possible="können mögen wollen dürfen werden vielleicht möglicherweise vermutlich "
        "wahrscheinlich eventuell womöglich beinahe",
        ordered="müssen muss muß musst sollen bitte",
        reported="laut zufolge angeblich",
    ),
    subordinators=by_word(conditional="wenn falls sofern", asked="ob", possible="um damit"),
    complements=by_word(
        asserted="beginnen anfangen aufhören gelingen schaffen lassen helfen sehen hören wissen "
        "zeigen feststellen bestätigen entdecken bemerken erkennen ergeben zwingen bleiben "
        "führen bedeuten klar tatsache grund sorgen freuen",
        possible="hoffen planen versuchen erwarten scheinen vermuten befürchten fürchten wünschen "
        "bezweifeln annehmen drohen",
        reported="sagen behaupten berichten erklären schreiben mitteilen angeben betonen meinen "
        "glauben denken finden erzählen antworten warnen bestreiten verneinen leugnen heißen",
        asked="fragen",
        ordered="fordern verlangen empfehlen anordnen befehlen bitten auffordern raten",
    ),
    complementizers=word_set("dass daß"),
    time_subordinators=word_set("sobald bis bevor nachdem"),
    denying_verbs=word_set(
        "weigern bestreiten leugnen verneinen versäumen vergessen unterlassen verhindern falsch"
    ),
    affirming_words=word_set("stimmen wahr zutreffen"),
    obliging_verbs=word_set("haben sein"),
    subject_control=word_set("versprechen drohen"),
    object_control=word_set(
        "bitten fordern auffordern zwingen erlauben ermöglichen helfen raten empfehlen befehlen "
        "verbieten überreden veranlassen anweisen sehen hören"
    ),
)
