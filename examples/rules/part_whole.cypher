// captures: A part or member, linked to the whole that WordNet gives for it.
// example: She bought a bicycle. The pedals were loose.
// source: WordNet's part, member and substance relations. Not bundled, as it did not hold on
//   GUMBridge dev; use it with --rules examples/rules.
// language: en
// relation: part
// preposition: of
// priority: 4
// confidence: 0.339
// parameter: window = 3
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
  // No rule of its own covers its head
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(l:Lexicon)
    WHERE w.id = a.lemma AND l.name IN ['building_part'] }
WITH a, h
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent is a common noun
  AND c.form = 'common'
WITH a, h, c
// WordNet relates the two heads
MATCH (h)-[e:RELATED]->(y:Lemma)
WHERE y.id = c.lemma
  // WordNet has it as a part of the antecedent
  AND e.kind IN ['part', 'member', 'substance']
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score,
  e.kind AS wordnet, e.distance AS distance
