// captures: "Andere" with a new head, linked to the nearest phrase in its sentence, which is of
//   that kind.
// example: Sie verkaufen Äpfel und andere Früchte.
// source: bridgegraph, as the English rule
// relation: comparison
// preposition: none
// parameter: window = 0
@anaphor
  @common @new_head @single @says_other
WITH a
@antecedent
  @in_window @antecedent_noun
@nearest
