// captures: A person's first or last name alone, and the whole name.
// example: Marta Quill sold a piano. Nobody thanked Quill.
// source: bridgegraph, chosen on GUMBridge train
// relation: coreference
// priority: 5
// confidence: 0.73
MATCH (c:Markable)
WHERE c.batch = $batch
  // The whole name is a person's
  AND c.entity = 'PERSON' AND c.name CONTAINS ' '
WITH c.doc AS doc, c.name AS whole, min(c.id) AS one, count(*) AS mentions
MATCH (a:Markable)
WHERE a.batch = $batch AND a.doc = doc
  // It is a name
  AND a.name <> ''
  // It opens or ends the whole name
  AND (whole ENDS WITH (' ' + a.name) OR whole STARTS WITH (a.name + ' '))
// Of several people it is the one who is mentioned most. `same_name` brings the other mentions along.
WITH doc, a.name_id AS name, one, mentions, min(a.id) AS short
RETURN short AS anaphor, one AS antecedent, mentions AS score
