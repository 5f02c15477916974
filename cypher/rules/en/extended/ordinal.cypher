// captures: A subject that is picked out by its number in a row, linked to the latest phrase
//   with the same head.
// example: We formed two groups. The first group left at noon.
// source: bridgegraph, chosen on GUMBridge
// relation: set
// preposition: member of
// parameter: window = 8
@anaphor
  @common @subject
  // It has an ordinal
  AND a.ordinal
  // It is not a time
  AND NOT a.entity IN ['DATE', 'TIME']
WITH a
@antecedent
  @in_window @same_head
  // The antecedent is plural, or has an ordinal too
  AND (c.number = 'plural' OR c.ordinal)
@nearest
