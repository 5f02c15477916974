// captures: A subject that lacks its argument, linked to the phrase most strongly connected to
//   it.
// example: We held a conference. Participants praised it.
// source: Hou, Markert and Strube (2014), rule 8
// relation: associative
// preposition: of
// parameter: window = 2
// parameter: min_ratio = 0.5
@anaphor_with_head
  @listed @common @takes_arguments @no_noun @no_adjective @subject
WITH a, h
@antecedent
  @in_window
@connected
RETURN a.id AS anaphor, c.id AS antecedent, e.score AS score,
  h.ratio AS ratio, e.score AS connectivity, e.count AS pattern_count
