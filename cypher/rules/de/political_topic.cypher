// captures: A noun of politics, linked to the phrase most strongly connected to it.
// example: Der Bundestag berät ein Gesetz. Die Debatte dauert an.
// source: Pagel and Rösiger (2018), rule 11
// relation: associative
// preposition: about
// parameter: window = 4
@anaphor_with_head
  @listed @lemma_in(political) @no_adjective @no_pp
WITH a, h
@antecedent
  @in_window
@connected
RETURN a.id AS anaphor, c.id AS antecedent, e.score AS score,
  'political' AS lexicon, e.score AS connectivity, e.count AS pattern_count
