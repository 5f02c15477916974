// captures: A part of a building, linked to the phrase that is most strongly connected to it.
// example: We rented a house. The roof leaked.
// source: Hou, Markert and Strube (2014), rule 1
// relation: part
// preposition: of
// priority: 2
// confidence: 0.5
// parameter: window = 2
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
  // Its head is a building part
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'en:building_part'})
    WHERE w.id = a.lemma }
  // No noun modifies it
  AND NOT a.has_noun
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
  'building_part' AS lexicon, e.score AS connectivity, e.count AS pattern_count
