// captures: A time that is counted from another, linked to the latest time before it.
// example: We arrived on Monday. The next day it rained.
// source: bridgegraph, chosen on GUMBridge
// relation: comparison
// preposition: none
// parameter: window = 6
@anaphor_with_head
  @simple @definite
  // It says "next", "following" or "previous"
  AND any(word IN a.modifiers WHERE word IN ['en:next', 'en:following', 'en:previous'])
WITH a, h
// Its head is a time
WHERE h.category = 'time'
WITH a
@antecedent
  @in_window
  // The antecedent is a date or a time
  AND c.entity IN ['DATE', 'TIME']
@nearest
