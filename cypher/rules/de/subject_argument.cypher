// captures: A subject that lacks its argument, linked to the phrase most strongly connected to
//   it.
// example: Gestern tagte ein Ausschuss. Die Mitglieder stritten.
// source: Pagel and Rösiger (2018), rule 8
// relation: associative
// preposition: of
// parameter: window = 3
// parameter: min_ratio = 0.4
@anaphor_with_head
  @listed @takes_arguments @unmodified @subject
WITH a, h
@antecedent
  @in_window
@connected
RETURN a.id AS anaphor, c.id AS antecedent, e.score AS score,
  h.ratio AS ratio, e.score AS connectivity, e.count AS pattern_count
