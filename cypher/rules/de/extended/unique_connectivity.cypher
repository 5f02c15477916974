// captures: As high_connectivity, but only for a phrase that occurs once: what is generally
//   known tends to be mentioned again.
// example: Wir lasen ein Buch. Wir kannten den Autor.
// source: Pagel and Rösiger (2018), rule 12, narrowed on DIRNDL
// relation: associative
// preposition: of
// priority: 8
// confidence: 0.109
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
  // No possessor, clause or apposition says what it belongs to
  AND NOT (a.has_possessor OR a.has_clause OR a.has_apposition)
  // No rule of its own covers its head
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(l:Lexicon)
    WHERE w.id IN [a.term, a.lemma] AND l.name IN ['building_part', 'country_part', 'job_title'] }
  // Its head is an act, an event, a message or a person
  AND EXISTS { MATCH (w:Lemma)
    WHERE w.id = a.lemma AND w.category IN ['act', 'event', 'communication', 'person'] }
WITH a, h
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is in an earlier sentence
  AND c.sentence < a.sentence
  // The antecedent is in the first sentence
  AND c.sentence = 0
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
WITH a, h, c
// The two heads are connected
MATCH (h)-[e:CONNECTED|GENITIVE]->(y:Lemma)
WHERE y.id = c.lemma
  // The two are strongly connected
  AND e.score > $min_connectivity
RETURN a.id AS anaphor, c.id AS antecedent, e.score AS score,
  e.score AS connectivity, e.count AS pattern_count
