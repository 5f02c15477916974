// captures: A part or an institution of a place that is no country, linked to the most salient.
// example: In Hamburg stieg das Wasser. Die Küste wurde geräumt.
// source: Pagel and Rösiger (2018), rule 9, for towns and regions
// relation: part
// preposition: of
// parameter: window = 2
@anaphor
  @listed @definite @unanchored @unmodified @refers @lemma_in(country_part)
WITH a
@antecedent
  @in_window @antecedent_name
  // The antecedent is a place
  AND c.entity IN ['LOC', 'GPE']
  // The antecedent is not left to country_part
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'de:country'})
    WHERE w.id = c.term }
@most_mentioned(country_part)
