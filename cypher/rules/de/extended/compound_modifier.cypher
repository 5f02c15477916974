// captures: A compound with a new head, linked to the phrase that its first part repeats.
// example: Die Stadt baut eine Brücke. Der Brückenbau dauert Jahre.
// source: bridgegraph, chosen on DIRNDL and on model-labelled text
// relation: associative
// preposition: of
// parameter: window = 2
// parameter: min_letters = 4
@anaphor
  @listed @definite @unanchored
WITH a
@antecedent
  @in_window @antecedent_noun
  // The antecedent is not so short as to match by chance
  AND size(c.term) >= 3 + $min_letters
  // It is a compound that begins with the antecedent's head
  AND a.term STARTS WITH c.term AND a.term <> a.lemma
@nearest
