// captures: A professional role, linked to the most salient organisation.
// example: Die CDU hat getagt. Der Vorsitzende trat zurück.
// source: Pagel and Rösiger (2018), rule 4
// relation: associative
// preposition: of
// priority: 4
// confidence: 0.278
// parameter: window = 4
MATCH (a:Markable)
WHERE a.batch = $batch
  // Candidate: it is neither a pronoun nor a name
  AND a.form = 'common'
  // Candidate: it is definite
  AND a.determiner IN ['definite', 'demonstrative', 'possessive']
  // Candidate: its head is new
  AND NOT a.repeated
  // Candidate: it contains no other noun phrase
  AND NOT a.embeds
  // Its head is a professional role
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'de:role'})
    WHERE w.id IN [a.term, a.lemma] }
  // No country modifies it
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(l:Lexicon)
    WHERE l.id IN ['de:country', 'de:country_adjective'] AND w.id IN a.modifiers }
  // No prepositional phrase modifies it
  AND NOT a.has_pp
  // No organisation or other name modifies it
  AND NOT a.has_name
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent is an organisation
  AND c.entity = 'ORG'
RETURN a.id AS anaphor, c.id AS antecedent, c.mentions AS score,
  'role' AS lexicon, c.mentions AS mentions
