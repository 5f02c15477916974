// captures: A subject that lacks its argument, linked to the phrase most strongly connected to
//   it.
// example: Gestern begann eine Konferenz. Die Teilnehmer stritten.
// source: Pagel and Rösiger (2018), rule 8, narrowed on DIRNDL
// relation: associative
// preposition: of
// priority: 11
// confidence: 0.062
// parameter: window = 3
// parameter: min_ratio = 0.4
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
  // Its head takes arguments
  AND h.ratio > $min_ratio
  // No adjective modifies it
  AND NOT a.has_adjective
  // No noun modifies it
  AND NOT a.has_noun
  // No prepositional phrase modifies it
  AND NOT a.has_pp
  // It is a subject
  AND a.role = 'subject'
  // No possessor, clause or apposition says what it belongs to
  AND NOT (a.has_possessor OR a.has_clause OR a.has_apposition)
  // Its head is a person
  AND EXISTS { MATCH (w:Lemma)
    WHERE w.id = a.lemma AND w.category IN ['person'] }
WITH a, h
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is in an earlier sentence
  AND c.sentence < a.sentence
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
WITH a, h, c
// The two heads are connected
MATCH (h)-[e:CONNECTED|GENITIVE]->(y:Lemma)
WHERE y.id = c.lemma
RETURN a.id AS anaphor, c.id AS antecedent, e.score AS score,
  h.ratio AS ratio, e.score AS connectivity, e.count AS pattern_count
