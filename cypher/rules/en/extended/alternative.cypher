// captures: "Other" with a new head, linked to the phrase just before it, which is of that
//   kind.
// example: They sell apples and other fruit.
// source: bridgegraph, chosen on GUMBridge
// relation: comparison
// parameter: max_words = 3
MATCH (a:Markable)
WHERE a.batch = $batch
  // It is a common noun phrase
  AND a.form = 'common'
  // Its head is new
  AND NOT a.repeated
  // It is no coordination
  AND NOT a.coordinated
  // It says "other"
  AND any(word IN a.modifiers WHERE word IN
    ['en:other', 'en:another'])
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent ends just before it
  AND c.last_word >= a.first_word - $max_words
  // The antecedent is a noun
  AND c.form IN ['common', 'name']
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score
