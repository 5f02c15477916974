// captures: The names that most documents share. The same name need not be the same thing.
// parameter: limit = 20
MATCH (n:Name)<-[:NAMED]-(e:Entity)
RETURN n.text AS name, n.language AS language, count(DISTINCT e.doc) AS documents
ORDER BY documents DESC, name, language
LIMIT $limit
