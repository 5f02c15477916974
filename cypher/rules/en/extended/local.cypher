// captures: Something local, linked to the most salient place.
// example: We moved to Lisbon. Local schools were full.
// source: bridgegraph, chosen on GUMBridge
// relation: associative
// parameter: window = 4
MATCH (a:Markable)
WHERE a.batch = $batch
  // It is a common noun phrase
  AND a.form = 'common'
  // It contains no other noun phrase
  AND NOT a.embeds
  // Nothing that follows it says what it belongs to
  AND NOT (a.has_pp OR a.has_clause OR a.has_apposition)
  // It refers: it is no predicate, apposition or noun modifier
  AND NOT a.role IN ['predicate', 'apposition', 'modifier']
  // It says "local", "national" or "nearby"
  AND any(word IN a.modifiers WHERE word IN
    ['en:local', 'en:national', 'en:nearby'])
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent is a geopolitical entity
  AND c.entity = 'GPE'
RETURN a.id AS anaphor, c.id AS antecedent, c.mentions AS score,
  c.mentions AS mentions
