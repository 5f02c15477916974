// captures: "Other" with a new head, linked to the nearest noun in its sentence.
// example: Apples keep longer than other fruit.
// source: bridgegraph, chosen on GUMBridge
// relation: comparison
// preposition: none
// parameter: window = 0
@anaphor
  @common @new_head @single
  // It says "other"
  AND 'en:other' IN a.modifiers
  // It is not left to alternative
  AND NOT coalesce(a.conjunct, false)
WITH a
@antecedent
  @in_window @antecedent_noun
@nearest
