// captures: As high_connectivity, but only for a phrase that occurs once: what is generally
//   known tends to be mentioned again.
// example: Wir lasen ein Buch. Wir kannten den Autor.
// source: Pagel and Rösiger (2018), rule 12
// relation: associative
// preposition: of
// parameter: window = 4
// parameter: min_connectivity = 3.4
@anaphor_with_head
  @listed @unmodified
  // It occurs only once in the document
  AND a.mentions = 1
WITH a, h
@antecedent
  @in_window
@connected
  @strongly
@best_connected
