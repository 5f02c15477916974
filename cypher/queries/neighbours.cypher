// captures: A noun's strongest neighbours by connectivity.
// parameter: word = "roof"
// parameter: limit = 10
MATCH (x:Lemma)-[e:CONNECTED]->(y:Lemma)
WHERE x.text = toLower($word)
RETURN y.language AS language, y.text AS neighbour, e.score AS score, e.count AS pattern_count
ORDER BY score DESC, language, neighbour
LIMIT $limit
