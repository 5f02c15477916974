// captures: A definite noun that takes arguments, linked to a singular that is often its genitive.
// example: Wir lasen ein Buch. Wir kannten den jungen Autor.
// source: bridgegraph, chosen on DIRNDL and on model-labelled text
// relation: associative
// preposition: of
// parameter: window = 1
// parameter: min_ratio = 0.2
// parameter: min_connectivity = 2.0
@anaphor_with_head
  @listed @definite @unanchored @no_pp @refers @takes_arguments @no_time
WITH a, h
@antecedent
  @in_window @antecedent_noun @antecedent_no_modifier @antecedent_singular
@genitive
  @strongly @no_time_for_antecedent
@best_connected
