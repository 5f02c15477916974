// captures: "Other" with a new head, linked to the nearest phrase in its sentence, which is of
//   that kind.
// example: They sell apples and other fruit.
// source: bridgegraph, chosen on GUMBridge
// relation: comparison
// preposition: none
// priority: 4
// confidence: 0.332
// parameter: window = 0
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
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent is a noun
  AND c.form IN ['common', 'name']
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score
