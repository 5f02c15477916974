// captures: A subject that lacks its argument, linked to the phrase most strongly connected to
//   it.
// example: We held a conference. Participants praised it.
// source: Hou, Markert and Strube (2014), rule 8, narrowed on GUMBridge
// relation: associative
// preposition: of
// priority: 10
// confidence: 0.231
// parameter: window = 2
// parameter: min_ratio = 0.5
// parameter: min_connectivity = 2.0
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
  // It is definite or a bare plural
  AND (a.determiner = 'definite' OR (a.determiner = 'none' AND a.number = 'plural'))
  // Its head is new
  AND NOT a.repeated
  // Nothing that follows it says what it belongs to
  AND NOT (a.has_pp OR a.has_clause OR a.has_apposition)
WITH a, h
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is a noun
  AND c.form IN ['common', 'name']
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
WITH a, h, c
// The two heads are connected
MATCH (h)-[e:CONNECTED|GENITIVE]->(y:Lemma)
WHERE y.id = c.lemma
  // The two are strongly connected
  AND e.score > $min_connectivity
RETURN a.id AS anaphor, c.id AS antecedent, e.score AS score,
  h.ratio AS ratio, e.score AS connectivity, e.count AS pattern_count
