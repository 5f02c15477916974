// captures: The I of a quotation or a turn, and who says it.
// example: "I sold the piano," said Marta Quill.
// source: bridgegraph, chosen on GUMBridge train
// relation: coreference
// priority: 6
// confidence: 0.81
// precedes: judge
MATCH (a:Markable)
WHERE a.batch = $batch
  // It is "I"
  AND a.form = 'pronoun' AND a.person = 1 AND a.number = 'singular'
  // Its speaker is named
  AND a.speaker >= 0
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc AND c.position = a.speaker
  // The speaker is one person
  AND c.number <> 'plural'
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score
