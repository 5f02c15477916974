"""The words that shape an English clause. The lists are model-labelled."""

from kg.languages.base import ClauseHints, by_word, word_set

CLAUSE_HINTS = ClauseHints(
    negations=word_set("not n't never nor neither cannot"),
    negative_words=word_set("no none nobody nothing neither nowhere"),
    not_negated_by=word_set("only just merely"),
    contrasting_negations=word_set("not"),
    negating_prepositions=word_set("without instead"),
    denied_determiners=word_set("any"),
    carrier_prepositions=word_set("of for from"),
    alternatives=word_set("or nor /"),
    additions=word_set("and &"),
    agent_prepositions=word_set("by"),
    relative_pronouns=word_set("who whom which that"),
    passive_auxiliaries=word_set("be get"),
    linking_verbs=word_set("be become remain stay seem appear look sound feel get prove"),
    modals=by_word(
        possible="may might can ca could will wo 'll perhaps maybe possibly probably likely "
        "apparently presumably almost nearly",
        conditional="would 'd",
        ordered="must should shall ought please",
        reported="according allegedly reportedly supposedly",
    ),
    subordinators=by_word(conditional="if unless provided", asked="whether"),
    complements=by_word(
        asserted="manage begin start continue keep stop finish cease happen cause make force help "
        "see hear watch find know show reveal confirm discover notice note learn realize realise "
        "remember regret prove demonstrate mean turn use end get leave "
        "fact clear evident obvious aware glad sorry happy surprising reason news discovery "
        "conclude establish determine recall",
        possible="want hope plan intend try attempt expect seem appear suspect fear wish doubt "
        "suggest imagine assume suppose guess consider predict risk avoid",
        reported="say tell claim report state write add announce argue allege insist explain admit "
        "deny believe think feel complain warn reply answer testify estimate maintain assert "
        "accuse rumour rumor allegation belief",
        asked="ask wonder inquire enquire",
        ordered="order recommend require demand request instruct advise urge need ensure",
    ),
    complementizers=word_set("that"),
    time_subordinators=word_set("when whenever once until before after"),
    gerund_governors=word_set("accuse suspect prevent stop keep"),
    denying_verbs=word_set("fail refuse deny neglect decline forget prevent false untrue unable"),
    affirming_words=word_set("true"),
    obliging_verbs=word_set("have tell ask"),
    subject_control=word_set("promise"),
    object_control=word_set(
        "tell ask order instruct advise urge allow permit enable force compel require cause lead "
        "get help teach train persuade convince encourage invite remind warn expect want need "
        "authorize authorise empower direct prompt inspire motivate challenge beg forbid keep "
        "leave see hear watch find let make"
    ),
    small_clause_verbs=word_set(
        "let make help have get keep leave see hear watch find consider want hold declare allow "
        "expect cause enable require need ask"
    ),
    judging_verbs=by_word(
        asserted="find make keep leave render", reported="declare consider deem judge pronounce"
    ),
    noun_endings=("a", "is", "um", "megaly", "pathy", "ness", "ion"),
)
