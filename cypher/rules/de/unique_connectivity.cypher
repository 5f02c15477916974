// captures: As high_connectivity, but only for a phrase that occurs once: what is generally
//   known tends to be mentioned again.
// example: Wir lasen ein Buch. Wir kannten den Autor.
// source: Pagel and Rösiger (2018), rule 12
// relation: associative
// preposition: of
// priority: 6
// confidence: 0.042
// parameter: window = 4
// parameter: min_connectivity = 3.4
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
  // No adjective modifies it
  AND NOT a.has_adjective
  // No noun modifies it
  AND NOT a.has_noun
  // No prepositional phrase modifies it
  AND NOT a.has_pp
  // It occurs only once in the document
  AND a.mentions = 1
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
  // The two are strongly connected
  AND e.score > $min_connectivity
RETURN a.id AS anaphor, c.id AS antecedent, e.score AS score,
  e.score AS connectivity, e.count AS pattern_count
