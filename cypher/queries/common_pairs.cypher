// captures: The commonest pairs of anaphor and antecedent heads in the stored documents.
// parameter: limit = 20
MATCH (a:Markable)-[:BRIDGES_TO]->(b:Markable)
RETURN a.term AS anaphor, b.term AS antecedent, count(*) AS links
ORDER BY links DESC, anaphor, antecedent
LIMIT $limit
