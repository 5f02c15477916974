// captures: Any unmodified phrase, linked to an earlier one that is often its genitive.
// example: Wir lasen ein Buch. Wir kannten den Autor.
// source: Pagel and Rösiger (2018), rule 10, narrowed on DIRNDL
// relation: associative
// preposition: of
// priority: 9
// confidence: 0.103
// parameter: window = 4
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
  // No adjective modifies it
  AND NOT a.has_adjective
  // No noun modifies it
  AND NOT a.has_noun
  // No prepositional phrase modifies it
  AND NOT a.has_pp
  // No possessor, clause or apposition says what it belongs to
  AND NOT (a.has_possessor OR a.has_clause OR a.has_apposition)
  // No rule of its own covers its head
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(l:Lexicon)
    WHERE w.id IN [a.term, a.lemma] AND l.name IN ['building_part', 'country_part', 'job_title'] }
  // It is not a time
  AND NOT EXISTS { MATCH (w:Lemma)
    WHERE w.id = a.lemma AND w.category IN ['time'] }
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
MATCH (h)-[e:GENITIVE]->(y:Lemma)
WHERE y.id = c.lemma
  // The two are strongly connected
  AND e.score > $min_connectivity
RETURN a.id AS anaphor, c.id AS antecedent, e.score AS score,
  e.score AS connectivity, e.count AS pattern_count
