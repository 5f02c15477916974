// captures: Every link, in text order.
// parameter: limit = 100
MATCH (a:Markable)-[l:BRIDGES_TO]->(b:Markable)
RETURN a.doc AS document, a.position AS position, a.text AS anaphor, b.text AS antecedent,
  l.rule AS rule, l.relation AS relation, l.confidence AS confidence
ORDER BY document, position
LIMIT $limit
