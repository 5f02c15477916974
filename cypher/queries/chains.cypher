// captures: Chains of bridges: an anaphor whose antecedent is itself an anaphor.
// parameter: limit = 100
MATCH (a:Markable)-[:BRIDGES_TO]->(b:Markable)-[:BRIDGES_TO]->(c:Markable)
RETURN a.doc AS document, a.position AS position, a.text AS anaphor, b.text AS through,
  c.text AS antecedent
ORDER BY document, position
LIMIT $limit
