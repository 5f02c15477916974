// captures: The stored documents, what resolved each, and how many links it has.
// parameter: limit = 100
MATCH (d:Document)
OPTIONAL MATCH (d)-[:HAS_SENTENCE]->(:Sentence)-[:HAS_MARKABLE]->(a:Markable)-[:BRIDGES_TO]->()
RETURN d.id AS document, d.language AS language, d.system AS system, count(a.id) AS links
ORDER BY document
LIMIT $limit
