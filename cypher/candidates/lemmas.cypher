// captures: The argument-taking ratio and the category of each head in a batch.
MATCH (m:Markable)-[:HEAD]->(h:Lemma)
WHERE m.batch = $batch
RETURN DISTINCT h.id AS lemma, h.ratio AS ratio, h.category AS category
