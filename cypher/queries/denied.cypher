// captures: What the texts deny: each denied phrase, and each negated statement with its subject
//   and object. A statement that is only asked, ordered or conditional denies nothing.
// parameter: limit = 200
MATCH (sentence:Sentence)-[:HAS_MARKABLE]->(m:Markable)
WHERE m.negated
RETURN m.doc AS document, m.sentence AS sentence_number, 'phrase' AS kind, m.text AS denied,
  '' AS about, '' AS modality, sentence.text AS sentence
ORDER BY document, sentence_number, denied
LIMIT $limit
UNION ALL
MATCH (sentence:Sentence)-[:HAS_STATEMENT]->(s:Statement)
WHERE s.negated AND s.modality IN ['asserted', 'reported', 'possible']
OPTIONAL MATCH (s)-[a:ARGUMENT]->(e:Entity)
WHERE a.role IN ['subject', 'object']
RETURN s.doc AS document, s.sentence AS sentence_number, 'statement' AS kind, s.text AS denied,
  coalesce(e.name, '') AS about, s.modality AS modality, sentence.text AS sentence
ORDER BY document, sentence_number, denied, about
LIMIT $limit
