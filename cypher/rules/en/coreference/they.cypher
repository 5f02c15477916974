// captures: They, joined to the most salient plural before it.
// example: The guests waited outside. They were cold.
// source: bridgegraph, chosen on GUMBridge train
// relation: coreference
// priority: 10
// confidence: 0.64
// parameter: sentences = 2
MATCH (a:Markable)
WHERE a.batch = $batch
  // It is "they"
  AND a.lemma = 'en:they' AND NOT a.coordinated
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
  AND c.number = 'plural' AND c.person = 3 AND (c.form IN ['common', 'name'] OR c.lemma = a.lemma)
  // The antecedent is no time or amount
  AND NOT c.entity IN ['DATE', 'TIME', 'MONEY', 'QUANTITY'] AND c.role <> 'modifier'
RETURN a.id AS anaphor, c.id AS antecedent,
  CASE WHEN c.role = 'subject' THEN 1.0 WHEN c.role = 'object' THEN 0.4 ELSE 0.0 END
  + CASE WHEN c.form = 'pronoun' THEN 0.8 ELSE 0.0 END
  + CASE WHEN c.mentions > 1 THEN 0.3 ELSE 0.0 END
  - CASE WHEN c.parent >= 0 AND c.form <> 'pronoun' THEN 0.4 ELSE 0.0 END
  - 0.8 * (a.sentence - c.sentence) - 0.05 * (a.position - c.position) AS score
