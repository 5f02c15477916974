// captures: The I of someone who is quoted within a turn, and the speaker of that turn.
// example: User: I asked. She said "I will come."\nAgent: I see.
// source: bridgegraph
// relation: constraint
MATCH (a:Markable)
WHERE a.batch = $batch
  // It is "I"
  AND a.form = 'pronoun' AND a.person = 1 AND a.number = 'singular'
  // It stands in a turn, in a quotation whose speaker is named
  AND a.turn >= 0 AND a.speaker >= 0 AND a.speaker <> a.turn
WITH a
MATCH (s:Markable)
WHERE s.batch = $batch AND s.doc = a.doc AND s.position = a.speaker
  // The turn's speaker does not quote their own words
  AND s.person <> 1
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc AND c.position = a.turn
RETURN a.id AS mention, c.id AS other
