// captures: He or she, joined to the most salient person before it.
// example: Marta Quill sold a piano. She left.
// source: bridgegraph, chosen on GUMBridge train
// relation: coreference
// priority: 9
// confidence: 0.85
// parameter: sentences = 5
MATCH (a:Markable)
WHERE a.batch = $batch
  // It is "he" or "she"
  AND a.lemma IN ['en:he', 'en:she'] AND NOT a.coordinated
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
  AND c.number = 'singular' AND c.person = 3 AND (c.gender = '' OR c.gender = a.gender)
WITH a, c
OPTIONAL MATCH (w:Lemma)
WHERE w.id = c.lemma
WITH a, c, coalesce(w.category, '') AS category
// The antecedent is a person
WHERE c.lemma = a.lemma OR c.entity = 'PERSON' OR (c.form = 'common' AND category = 'person')
  OR (c.form = 'name' AND c.role = 'subject' AND c.determiner = 'none' AND c.entity <> 'GPE')
RETURN a.id AS anaphor, c.id AS antecedent,
  CASE WHEN c.role = 'subject' THEN 1.0 WHEN c.role = 'object' THEN 0.4 ELSE 0.0 END
  + CASE WHEN c.form = 'pronoun' THEN 0.8 ELSE 0.0 END
  + CASE WHEN c.mentions > 1 THEN 0.3 ELSE 0.0 END
  - CASE WHEN c.parent >= 0 AND c.form <> 'pronoun' THEN 0.4 ELSE 0.0 END
  - 0.8 * (a.sentence - c.sentence) - 0.05 * (a.position - c.position) AS score
