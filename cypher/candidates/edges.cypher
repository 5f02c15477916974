// captures: The edges between lemmas that head markables of the same document.
MATCH (m:Markable)
WHERE m.batch = $batch
WITH DISTINCT m.doc AS doc, m.lemma AS lemma
MATCH (x:Lemma)-[e:CONNECTED]->(y:Lemma)
WHERE x.id = lemma
WITH doc, lemma, y.id AS target, 'connected' AS kind, e.score AS value
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = doc AND c.lemma = target
RETURN DISTINCT lemma AS source, target, kind, value
UNION ALL
MATCH (m:Markable)
WHERE m.batch = $batch
WITH DISTINCT m.doc AS doc, m.lemma AS lemma
MATCH (x:Lemma)-[e:GENITIVE]->(y:Lemma)
WHERE x.id = lemma
WITH doc, lemma, y.id AS target, 'genitive' AS kind, e.score AS value
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = doc AND c.lemma = target
RETURN DISTINCT lemma AS source, target, kind, value
UNION ALL
MATCH (m:Markable)
WHERE m.batch = $batch
WITH DISTINCT m.doc AS doc, m.lemma AS lemma
MATCH (x:Lemma)-[e:RELATED]->(y:Lemma)
WHERE x.id = lemma
WITH doc, lemma, y.id AS target, e.kind AS kind, 1.0 * e.distance AS value
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = doc AND c.lemma = target
RETURN DISTINCT lemma AS source, target, kind, value
