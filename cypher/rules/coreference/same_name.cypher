// captures: All mentions of one name, however far apart.
// example: Marta Quill sold a piano. Nobody thanked Marta Quill.
// source: bridgegraph, chosen on GUMBridge train
// relation: coreference
// priority: 1
// confidence: 0.86
MATCH (c:Markable)
WHERE c.batch = $batch
  // It is a name
  AND c.name <> ''
WITH c.doc AS doc, c.name_id AS name, collect(c.id) AS ids, min(c.id) AS one
// Each is joined to one of them, which costs less than comparing all pairs.
UNWIND ids AS id
RETURN id AS anaphor, one AS antecedent, 1.0 AS score
