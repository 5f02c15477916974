// captures: The links below a confidence, the least sure first: what an annotator should check.
// parameter: below = 0.3
// parameter: limit = 100
MATCH (a:Markable)-[l:BRIDGES_TO]->(b:Markable)
WHERE l.confidence < $below
RETURN l.confidence AS confidence, a.doc AS document, a.position AS position, a.text AS anaphor,
  b.text AS antecedent, l.rule AS rule
ORDER BY confidence, document, position
LIMIT $limit
