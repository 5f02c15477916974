// captures: The I of a turn in a dialogue, and its label.
// example: Marta Quill: I sold the piano.
// source: bridgegraph
// relation: coreference
// priority: 0.1
// confidence: 0.95
// precedes: judge
MATCH (a:Markable)
WHERE a.batch = $batch
  @speaker_of_its_turn
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc AND c.position = a.turn
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score
