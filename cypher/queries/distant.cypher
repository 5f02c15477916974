// captures: Links that reach far back, which usually go to the topic of the document.
// parameter: sentences = 3
// parameter: limit = 100
MATCH (a:Markable)-[l:BRIDGES_TO]->(b:Markable)
WHERE a.sentence - b.sentence >= $sentences
RETURN a.sentence - b.sentence AS distance, a.doc AS document, a.text AS anaphor,
  b.text AS antecedent, l.rule AS rule
ORDER BY distance DESC, document, anaphor
LIMIT $limit
