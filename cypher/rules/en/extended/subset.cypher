// captures: Some of a set, linked to the latest plural with the same head.
// example: The guests waited outside. Some guests fell asleep.
// source: bridgegraph, chosen on GUMBridge and model-labelled text
// relation: set
// preposition: member of
// parameter: window = 2
@anaphor
  @common @single @refers
  // It says "some", "one", "most", "many" or "each"
  AND any(word IN a.modifiers WHERE word IN ['en:some', 'en:one', 'en:most', 'en:many', 'en:each'])
WITH a
@antecedent
  @in_window @same_head
  // The antecedent is plural
  AND c.number = 'plural'
@nearest
