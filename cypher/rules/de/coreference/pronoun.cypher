// captures: Er, sie or es, joined to the most salient phrase of its gender and number.
// example: Der Bäcker kaufte eine Mühle. Er war zufrieden.
// source: bridgegraph, after the English rules
// relation: coreference
// priority: 9
// confidence: 0.6
// parameter: sentences = 2
MATCH (a:Markable)
WHERE a.batch = $batch
  // It is a personal or possessive pronoun that refers
  AND a.lemma IN ['de:er', 'de:sie', 'de:es'] AND NOT a.expletive AND NOT a.coordinated
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent is just before it
  AND c.end_char <= a.start_char AND c.sentence >= a.sentence - $sentences AND c.sentence <= a.sentence
  // They are not subject and object of one verb
  AND NOT (c.clause = a.clause AND c.role = 'subject' AND a.role = 'object')
  // The antecedent is a noun, a name or such a pronoun
  AND (c.form IN ['common', 'name'] OR c.lemma = a.lemma) AND NOT c.expletive AND c.role <> 'modifier'
  // The two agree. A possessive's own number is that of the thing possessed
  AND ((a.lemma = 'de:sie' AND c.number = 'plural' AND (a.number = 'plural' OR a.role = 'possessor'))
    OR (c.number <> 'plural' AND (a.number <> 'plural' OR a.role = 'possessor')
      AND ((c.gender <> '' AND (a.gender CONTAINS c.gender OR c.gender CONTAINS a.gender))
        OR (c.gender = '' AND c.entity = 'PERSON' AND a.lemma <> 'de:es'))))
RETURN a.id AS anaphor, c.id AS antecedent,
  CASE WHEN c.role = 'subject' THEN 1.0 WHEN c.role = 'object' THEN 0.4 ELSE 0.0 END
  + CASE WHEN c.form = 'pronoun' THEN 0.8 ELSE 0.0 END
  + CASE WHEN c.mentions > 1 THEN 0.3 ELSE 0.0 END
  - CASE WHEN c.parent >= 0 AND c.form <> 'pronoun' THEN 0.4 ELSE 0.0 END
  - 0.8 * (a.sentence - c.sentence) - 0.05 * (a.position - c.position) AS score
