// captures: It, joined to the most salient thing before it.
// example: We bought a piano. It was heavy.
// source: bridgegraph, chosen on GUMBridge train
// relation: coreference
// priority: 11
// confidence: 0.44
// parameter: sentences = 1
MATCH (a:Markable)
WHERE a.batch = $batch
  // It is an "it" that refers
  AND a.lemma = 'en:it' AND NOT a.expletive AND NOT a.coordinated
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent is just before it
  AND c.end_char <= a.start_char AND c.sentence >= a.sentence - $sentences AND c.sentence <= a.sentence
  // They are not subject and object of one verb
  AND NOT (c.clause = a.clause AND c.role = 'subject' AND a.role = 'object' AND NOT a.head CONTAINS 'sel')
  // A possessor is not what it possesses
  AND c.lemma <> a.governor
  // The two agree
  AND c.number = 'singular' AND (c.form IN ['common', 'name'] OR c.lemma = a.lemma) AND NOT c.expletive
  // The antecedent is no person and no time
  AND NOT c.entity IN ['PERSON', 'DATE', 'TIME'] AND c.role <> 'modifier'
WITH a, c
OPTIONAL MATCH (w:Lemma)
WHERE w.id = c.lemma
WITH a, c, coalesce(w.category, '') AS category
// Its noun is none for a person or a time
WHERE c.form <> 'common' OR NOT category IN ['person', 'time']
RETURN a.id AS anaphor, c.id AS antecedent,
  CASE WHEN c.role = 'subject' THEN 1.0 WHEN c.role = 'object' THEN 0.4 ELSE 0.0 END
  + CASE WHEN c.form = 'pronoun' THEN 0.8 ELSE 0.0 END
  + CASE WHEN c.mentions > 1 THEN 0.3 ELSE 0.0 END
  - CASE WHEN c.parent >= 0 AND c.form <> 'pronoun' THEN 0.4 ELSE 0.0 END
  - 0.8 * (a.sentence - c.sentence) - 0.05 * (a.position - c.position) AS score
