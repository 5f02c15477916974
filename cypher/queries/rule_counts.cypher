// captures: How many links each rule made, and how many sentences back they reach.
MATCH (a:Markable)-[l:BRIDGES_TO]->(b:Markable)
RETURN l.rule AS rule, count(*) AS links, avg(a.sentence - b.sentence) AS mean_distance
ORDER BY links DESC, rule
