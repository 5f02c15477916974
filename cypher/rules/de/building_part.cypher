// captures: A part of a building, linked to the phrase that is most strongly connected to it.
// example: Wir mieteten ein Haus. Der Keller war feucht.
// source: Pagel and Rösiger (2018), rule 1
// relation: part
// preposition: of
// priority: 5
// confidence: 0.1
// parameter: window = 2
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
// The two heads are connected
MATCH (h)-[e:CONNECTED]->(y:Lemma)
WHERE y.id = c.lemma
RETURN a.id AS anaphor, c.id AS antecedent, e.score AS score,
  'building_part' AS lexicon, e.score AS connectivity, e.count AS pattern_count
