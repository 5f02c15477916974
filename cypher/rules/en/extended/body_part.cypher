// captures: A part of the body, linked to the nearest person.
// example: Tom fell on the ice. The knee swelled at once.
// source: bridgegraph, chosen on GUMBridge
// relation: part
// preposition: of
// priority: 6
// confidence: 0.297
// parameter: window = 2
MATCH (a:Markable)-[:HEAD]->(h:Lemma)
WHERE a.batch = $batch
  // It is a common noun phrase
  AND a.form = 'common'
  // It is definite
  AND a.determiner = 'definite'
  // Its head is new
  AND NOT a.repeated
  // It contains no other noun phrase
  AND NOT a.embeds
  // Nothing that follows it says what it belongs to
  AND NOT (a.has_pp OR a.has_clause OR a.has_apposition)
  // It refers: it is no predicate, apposition or noun modifier
  AND NOT a.role IN ['predicate', 'apposition', 'modifier']
  // Its head is a part of the body
  AND h.category = 'body'
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent is a person
  AND (c.entity = 'PERSON' OR c.lemma IN ['en:i', 'en:you', 'en:he', 'en:she'])
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score
