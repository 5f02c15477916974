// captures: A noun of politics, linked to the phrase most strongly connected to it.
// example: Der Bundestag berät ein Gesetz. Die Debatte dauert an.
// source: Pagel and Rösiger (2018), rule 11
// relation: associative
// preposition: about
// priority: 9
// confidence: 0.023
// parameter: window = 4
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
  // Its head is a noun of politics
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'de:political'})
    WHERE w.id IN [a.term, a.lemma] }
  // No adjective modifies it
  AND NOT a.has_adjective
  // No prepositional phrase modifies it
  AND NOT a.has_pp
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
  'political' AS lexicon, e.score AS connectivity, e.count AS pattern_count
