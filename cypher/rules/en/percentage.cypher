// captures: A percentage, linked to the set of which an earlier percentage was taken.
// example: Half a percent of the farms grew. Ten percent closed.
// source: Hou, Markert and Strube (2014), rule 5
// relation: set
// preposition: of
// priority: 1
// confidence: 1.0
// parameter: window = 2
MATCH (a:Markable)
WHERE a.batch = $batch
  // List A: it contains no other noun phrase
  AND NOT a.embeds
  // List A: it has no adjective or adverb in the comparative
  AND NOT a.comparative
  // List A: it has no comparative marker
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'en:comparative_marker'})
    WHERE w.id IN a.modifiers }
  // List A: if it is definite, its head is new
  AND NOT (a.determiner = 'definite' AND a.repeated)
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
  AND c.governor = 'en:%'
  // The antecedent follows "of"
  AND c.preposition = 'of'
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score
