// captures: What hangs on an entity: the anaphors that are linked to a noun or a name.
// parameter: word = "house"
MATCH (a:Markable)-[l:BRIDGES_TO]->(b:Markable)-[:HEAD]->(h:Lemma)
WHERE h.text = toLower($word) OR b.term = h.language + ':' + toLower($word)
RETURN a.doc AS document, b.text AS antecedent, a.text AS anaphor, l.relation AS relation
ORDER BY document, antecedent, anaphor
