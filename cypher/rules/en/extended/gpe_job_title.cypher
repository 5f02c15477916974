// captures: The holder of a public office, linked to the most salient geopolitical entity.
// example: Japan cut its forecast. The prime minister stayed calm.
// source: Hou, Markert and Strube (2014), rule 3, narrowed on GUMBridge
// relation: associative
// preposition: in
// priority: 9
// confidence: 0.25
MATCH (a:Markable)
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
  // Its head is a job title of a geopolitical entity
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'en:job_title'})
    WHERE w.id = a.lemma }
  // No country modifies it
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(l:Lexicon)
    WHERE l.id IN ['en:country', 'en:country_adjective'] AND w.id IN a.modifiers }
  // It is definite or a bare plural
  AND (a.determiner = 'definite' OR (a.determiner = 'none' AND a.number = 'plural'))
  // Its head is new
  AND NOT a.repeated
  // Nothing that follows it says what it belongs to
  AND NOT (a.has_pp OR a.has_clause OR a.has_apposition)
  // It refers: it is no predicate, apposition or noun modifier
  AND NOT a.role IN ['predicate', 'apposition', 'modifier']
  // No name modifies it
  AND NOT a.has_name
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is a geopolitical entity
  AND c.entity = 'GPE'
RETURN a.id AS anaphor, c.id AS antecedent, c.mentions AS score,
  'job_title' AS lexicon, c.mentions AS mentions
