// captures: A percentage, linked to the set of which an earlier percentage was taken. The
//   paper's system leaves it out, as its anaphors are indefinite.
// example: Zehn Prozent der Wähler stimmten zu. Fünf Prozent enthielten sich.
// source: Pagel and Rösiger (2018), rule 5
// relation: set
// preposition: of
// priority: 6
// confidence: 0.167
// systems: rules
// parameter: window = 2
MATCH (a:Markable)
WHERE a.batch = $batch
  // It contains no other noun phrase
  AND NOT a.embeds
  // It is a percentage
  AND a.form = 'percentage'
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent modifies another percentage
  AND c.governor = 'de:%'
  // The antecedent is a genitive, or follows "von"
  AND (c.role = 'possessor' OR c.preposition = 'von')
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score
