// captures: A part of a building, linked to a building, or else to the phrase that is most
//   strongly connected to it.
// example: We rented a house. The roof leaked.
// source: Hou, Markert and Strube (2014), rule 1, narrowed on GUMBridge
// relation: part
// priority: 0
// confidence: 0.284
// parameter: window = 2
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
  // Its head is a building part
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'en:building_part'})
    WHERE w.id = a.lemma }
  // No noun modifies it
  AND NOT a.has_noun
  // It is definite or a bare plural
  AND (a.determiner = 'definite' OR (a.determiner = 'none' AND a.number = 'plural'))
  // Its head is new
  AND NOT a.repeated
WITH a, h
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
WITH a, h, c
OPTIONAL MATCH (h)-[e:CONNECTED|GENITIVE]->(y:Lemma)
WHERE y.id = c.lemma
WITH a, c, coalesce(e.score, 0.0) AS connectivity, coalesce(e.count, 0) AS pattern_count,
  EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'en:building'})
    WHERE w.id IN [c.term, c.lemma] } AS is_building
// The antecedent is a building, or the two are strongly connected
WHERE is_building OR connectivity > $min_connectivity
// Any building wins, as a corpus of our size connects few of them with each part.
RETURN a.id AS anaphor, c.id AS antecedent,
  connectivity + CASE WHEN is_building THEN 100.0 ELSE 0.0 END AS score,
  'building_part' AS lexicon, connectivity, pattern_count, is_building
