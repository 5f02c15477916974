// captures: Who did what to whom, for a verb in its dictionary form, or for a state such as broken.
//   `others` has the recipient and the prepositional phrases.
//   It needs documents that were resolved with --statements.
// parameter: verb = "replace"
// parameter: limit = 200
MATCH (sentence:Sentence)-[:HAS_STATEMENT]->(s:Statement)
WHERE s.lemma = toLower($verb) OR s.state = toLower($verb)
OPTIONAL MATCH (s)-[c:ARGUMENT]->(other:Entity)
WHERE NOT c.role IN ['subject', 'object', 'attribute']
WITH sentence, s,
  collect(CASE WHEN c.role IS NOT NULL THEN c.role + ' ' + other.name END) AS others
OPTIONAL MATCH (s)-[a:ARGUMENT]->(doer:Entity)
WHERE a.role = 'subject'
OPTIONAL MATCH (s)-[b:ARGUMENT]->(done:Entity)
WHERE b.role IN ['object', 'attribute']
RETURN s.doc AS document, s.sentence AS sentence_number, doer.name AS subject, s.text AS predicate,
  done.name AS object, coalesce(others, []) AS others, s.negated AS negated, s.modality AS modality,
  sentence.text AS sentence
ORDER BY document, sentence_number, predicate, subject, object
LIMIT $limit
