// captures: Plain definite phrases with a new head and no link: where a new rule might help.
// parameter: limit = 20
MATCH (a:Markable)
WHERE a.determiner = 'definite' AND a.form = 'common' AND NOT a.repeated AND NOT a.embeds
  AND NOT EXISTS { MATCH (a)-[:BRIDGES_TO]->(:Markable) }
RETURN a.term AS noun, count(*) AS phrases
ORDER BY phrases DESC, noun
LIMIT $limit
