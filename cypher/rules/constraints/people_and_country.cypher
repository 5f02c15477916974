// captures: A people, and a country or a town.
// example: Americans love America.
// source: bridgegraph
// relation: constraint
MATCH (a:Markable)
WHERE a.batch = $batch
  // It is the name of a people, or that of a place
  AND a.form = 'name' AND a.entity IN ['NORP', 'GPE']
RETURN a.id AS mention, CASE WHEN a.entity = 'NORP' THEN 'people' ELSE 'place' END AS value
