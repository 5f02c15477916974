// captures: A time that is counted from another, linked to the latest time before it.
// example: We arrived on Monday. The next day it rained.
// source: bridgegraph, chosen on GUMBridge
// relation: comparison
// preposition: none
// priority: 7
// confidence: 0.292
// parameter: window = 6
MATCH (a:Markable)-[:HEAD]->(h:Lemma)
WHERE a.batch = $batch
  // It contains no other noun phrase
  AND NOT a.embeds
  // It is definite
  AND a.determiner = 'definite'
  // Its head is a time
  AND h.category = 'time'
  // It says "next", "following" or "previous"
  AND any(word IN a.modifiers WHERE word IN
    ['en:next', 'en:following', 'en:previous'])
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent is a date or a time
  AND c.entity IN ['DATE', 'TIME']
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score
