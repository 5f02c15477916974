// captures: A part of a building, linked to a building, or else to the phrase that is most
//   strongly connected to it.
// example: Wir mieteten ein Haus. Der Keller war feucht.
// source: Pagel and Rösiger (2018), rule 1, narrowed on DIRNDL
// relation: part
// preposition: of
// priority: 7
// confidence: 0.167
// parameter: window = 2
// parameter: min_connectivity = 2.0
MATCH (a:Markable)-[:HEAD]->(h:Lemma)
WHERE a.batch = $batch
  // Candidate: it is neither a pronoun nor a name
  AND a.form = 'common'
  // Candidate: it is definite
  AND a.determiner IN ['definite', 'demonstrative', 'possessive']
  // Candidate: its head is new
  AND NOT a.repeated
  // Candidate: it contains no other noun phrase
  AND NOT a.embeds
  // Its head is a building part
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'de:building_part'})
    WHERE w.id IN [a.term, a.lemma] }
  // No common or proper noun modifies it
  AND NOT a.has_noun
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
  EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'de:building'})
    WHERE w.id IN [c.term, c.lemma] } AS is_building
// The antecedent is a building, or the two are strongly connected
WHERE is_building OR connectivity > $min_connectivity
// Any building wins, as a corpus of our size connects few of them with each part.
RETURN a.id AS anaphor, c.id AS antecedent,
  connectivity + CASE WHEN is_building THEN 100.0 ELSE 0.0 END AS score,
  'building_part' AS lexicon, connectivity, pattern_count, is_building
