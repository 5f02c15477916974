// captures: A subject that lacks its argument, linked to the phrase most strongly connected to
//   it.
// example: We held a conference. Participants praised it.
// source: Hou, Markert and Strube (2014), rule 8
// relation: associative
// preposition: of
// priority: 8
// confidence: 0.25
// parameter: window = 2
// parameter: min_ratio = 0.5
MATCH (a:Markable)-[:HEAD]->(h:Lemma)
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
  // It is a common noun phrase
  AND a.form = 'common'
  // Its head takes arguments
  AND h.ratio > $min_ratio
  // No noun modifies it
  AND NOT a.has_noun
  // No adjective modifies it
  AND NOT a.has_adjective
  // It is a subject
  AND a.role = 'subject'
WITH a, h
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
WITH a, h, c
// The two heads are connected
MATCH (h)-[e:CONNECTED]->(y:Lemma)
WHERE y.id = c.lemma
RETURN a.id AS anaphor, c.id AS antecedent, e.score AS score,
  h.ratio AS ratio, e.score AS connectivity, e.count AS pattern_count
