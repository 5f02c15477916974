// captures: What hangs on an entity: the anaphors that are linked to any mention of a noun or a
//   name, a pronoun too.
// parameter: word = "house"
MATCH (a:Markable)-[l:BRIDGES_TO]->(b:Markable)-[:HEAD]->(h:Lemma)
OPTIONAL MATCH (b)-[:MENTIONS]->(e:Entity)
OPTIONAL MATCH (e)<-[:MENTIONS]-(m:Markable)
WITH a, l, b, e, m, h, h.language + ':' + toLower($word) AS wanted
WHERE h.id = wanted OR b.term = wanted OR m.lemma = wanted OR m.term = wanted OR m.name_id = wanted
WITH DISTINCT a.id AS id, a.doc AS document, b.text AS antecedent, a.text AS anaphor,
  l.relation AS relation, e.name AS entity, l.preposition AS preposition
RETURN document, antecedent, anaphor, relation, entity, preposition
ORDER BY document, antecedent, anaphor
