// captures: A part or an institution of a country, linked to the most salient geopolitical
//   entity.
// example: Peru voted on Sunday. Peru is divided. The army stayed calm.
// source: Pagel and Rösiger (2018), rule 9, for English
// relation: part
// preposition: in
// parameter: window = 4
// parameter: min_mentions = 2
@anaphor
  @plain_definite @lemma_in(country_part) @no_noun @no_country
  // No rule of its own covers its head
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(l:Lexicon)
    WHERE w.id = a.lemma AND l.name IN ['job_title', 'role'] }
WITH a
@antecedent
  @in_window @antecedent_state @antecedent_no_modifier
  // The antecedent is mentioned often
  AND c.mentions >= $min_mentions
@most_mentioned(country_part)
