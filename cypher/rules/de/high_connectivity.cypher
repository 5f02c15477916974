// captures: Any unmodified phrase, linked to an earlier one to which it is strongly connected.
// example: Wir lasen ein Buch. Wir kannten den Autor.
// source: Pagel and Rösiger (2018), rule 10
// relation: associative
// preposition: of
// parameter: window = 4
// parameter: min_connectivity = 3.4
@anaphor_with_head
  @listed @unmodified
WITH a, h
@antecedent
  @in_window
@connected
  @strongly
@best_connected
