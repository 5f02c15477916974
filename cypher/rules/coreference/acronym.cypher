// captures: An acronym and the name that it stands for.
// example: The World Health Organization met. Nobody heard the WHO.
// source: bridgegraph, chosen on GUMBridge train
// relation: coreference
// priority: 4
// confidence: 0.88
MATCH (a:Markable)
WHERE a.batch = $batch
  // It is an acronym
  AND a.initials <> '' AND NOT a.name CONTAINS ' '
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // Another name has these initials
  AND c.initials = a.initials AND c.name_id <> a.name_id
  // That is no person
  AND c.entity <> 'PERSON'
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score
