// captures: "Other" in a coordination, linked to the part before it, which is of that kind.
// example: They sell apples and other fruit.
// source: bridgegraph, chosen on GUMBridge
// relation: comparison
// preposition: none
// parameter: window = 0
@anaphor
  // It is one part of a coordination
  AND a.conjunct
  // It says "other", or is "others"
  AND any(word IN a.modifiers + [a.lemma] WHERE word IN ['en:other', 'en:others', 'en:another'])
WITH a
@antecedent
  @in_window
  // The antecedent is a part of the same coordination
  AND c.conjunct AND c.parent = a.parent
@nearest
