// captures: A phrase that is compared or ordered, linked to the latest phrase with the same
//   head.
// example: One study found no effect. Another study did.
// source: bridgegraph, chosen on GUMBridge
// relation: comparison
// preposition: none
// priority: 5
// confidence: 0.32
// parameter: window = 8
MATCH (a:Markable)
WHERE a.batch = $batch
  // It is a common noun phrase
  AND a.form = 'common'
  // It is no coordination
  AND NOT a.coordinated
  // It says "other", or has a comparing word and no standard of its own
  AND (any(word IN a.modifiers WHERE word IN
    ['en:other', 'en:another'])
    OR (NOT a.has_pp AND NOT a.has_clause AND (a.comparative OR a.superlative
      OR any(word IN a.modifiers WHERE word IN
        ['en:different', 'en:similar', 'en:additional', 'en:further', 'en:next', 'en:following', 'en:previous', 'en:last']))))
  // It refers: it is no predicate or apposition
  AND NOT a.role IN ['predicate', 'apposition']
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent has the same head
  AND c.lemma = a.lemma
  // The antecedent is not itself the rest of something
  AND NOT any(word IN c.modifiers WHERE word IN
    ['en:other'])
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score
