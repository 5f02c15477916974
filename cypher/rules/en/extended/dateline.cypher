// captures: A time that is counted from the day of writing, linked to that day: "today", or a
//   date that stands by itself.
// example: Monday, May 4, 2015. The bridge was closed last week.
// source: bridgegraph, chosen on GUMBridge
// relation: comparison
// preposition: none
@anaphor
  @simple
  // It is a date or a time
  AND a.entity IN ['DATE', 'TIME']
  // It is counted from now
  AND (any(word IN a.modifiers WHERE word IN ['en:last', 'en:past', 'en:come', 'en:coming'])
    OR ('en:next' IN a.modifiers AND a.determiner = 'none')
    OR (NOT a.repeated AND a.lemma IN ['en:yesterday', 'en:today', 'en:tonight', 'en:tomorrow']))
WITH a
@antecedent
  // The antecedent is the day of writing
  AND ((c.lemma = 'en:today' AND a.lemma <> c.lemma)
    OR (c.entity = 'DATE' AND c.form = 'name' AND c.has_number AND c.role IN ['other', 'apposition']))
@nearest
