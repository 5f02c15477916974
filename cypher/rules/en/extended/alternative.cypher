// captures: "Other" with a new head, linked to the nearest phrase in its sentence, which is of
//   that kind.
// example: They sell apples and other fruit.
// source: bridgegraph, chosen on GUMBridge
// relation: comparison
// preposition: none
// parameter: window = 0
@anaphor
  @common @new_head @single
  // It says "other"
  AND any(word IN a.modifiers WHERE word IN ['en:other', 'en:another'])
WITH a
@antecedent
  @in_window @antecedent_noun
@nearest
