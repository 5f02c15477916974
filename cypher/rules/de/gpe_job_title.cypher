// captures: The holder of a public office, linked to the most salient country.
// example: Italien stimmt zu. Der Finanzminister reist an.
// source: Pagel and Rösiger (2018), rule 3
// relation: associative
// preposition: of
// priority: 3
// confidence: 0.283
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
  // Its head is a job title of a country
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'de:job_title'})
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
  // The antecedent is a proper name
  AND c.form = 'name'
  // The antecedent is a country
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'de:country'})
    WHERE w.id = c.term }
RETURN a.id AS anaphor, c.id AS antecedent, c.mentions AS score,
  'job_title' AS lexicon, c.mentions AS mentions
