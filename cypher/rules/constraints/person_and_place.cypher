// captures: A person, and a place of the same name.
// example: George Washington never lived in Washington.
// source: bridgegraph
// relation: constraint
MATCH (a:Markable)-[:HEAD]->(h:Lemma)
WHERE a.batch = $batch
  // It is the whole name of a person, a noun for a person or a place, or the name of a place
  AND ((a.entity = 'PERSON' AND a.name_head <> '')
    OR (a.form = 'common' AND a.number = 'singular'
      AND coalesce(h.category, '') IN ['person', 'location'])
    OR (a.entity IN ['GPE', 'LOC'] AND a.name <> ''))
  // A recogniser takes many a surname for a place, so the text must use it as one too
  AND (a.name = '' OR NOT a.entity IN ['GPE', 'LOC'] OR a.preposition IN ['in', 'im', 'near', 'into']
    OR (a.preposition IN ['to', 'from', 'nach'] AND a.verb IN ['fly', 'go', 'move', 'travel',
      'sail', 'drive', 'flee', 'fliegen', 'ziehen', 'reisen', 'fahren', 'fliehen']))
RETURN a.id AS mention,
  CASE
    WHEN a.entity IN ['GPE', 'LOC'] AND a.name <> '' THEN 'place'
    WHEN a.entity <> 'PERSON' AND h.category = 'location' THEN 'place'
    ELSE 'person'
  END AS value
