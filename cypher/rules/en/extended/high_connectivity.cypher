// captures: A plain definite phrase with a new head, linked to a phrase to which it is strongly
//   connected. It covers the parts of documents and events too.
// example: We read a book. We had met the author.
// source: Pagel and Rösiger (2018), rule 10, for English
// relation: associative
// preposition: of
// parameter: window = 2
// parameter: min_connectivity = 3.0
@anaphor_with_head
  @plain_definite @no_noun @no_adjective
  // No rule of its own covers its head
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(l:Lexicon)
    WHERE w.id = a.lemma AND l.name IN ['building_part', 'relative', 'job_title', 'role'] }
  // It is not left to subject_argument
  AND NOT (a.role = 'subject' AND coalesce(h.ratio, 0.0) > 0.5)
  @no_time
  // Its head is no place, which is more often the same place again
  AND coalesce(h.category, '') <> 'location'
WITH a, h
@antecedent
  @in_window @antecedent_noun @antecedent_no_modifier @antecedent_no_clause
  // The antecedent has a determiner, or is a name
  AND (c.determiner <> 'none' OR c.form = 'name')
@connected_or_genitive
  @strongly
  // The antecedent is not a time
  AND coalesce(y.category, '') <> 'time'
@best_connected
