// captures: Members of a set, linked to the nearest plural subject, or else object. The paper's
//   system leaves it out, as its anaphors are indefinite.
// example: Die Gäste warteten draußen. Einige schliefen ein.
// source: Pagel and Rösiger (2018), rule 6
// relation: set
// preposition: member of
// priority: 12
// confidence: 0.042
// systems: rules
// parameter: window = 2
MATCH (a:Markable)
WHERE a.batch = $batch
  // It contains no other noun phrase
  AND NOT a.embeds
  // It is a number or an indefinite pronoun
  AND a.form IN ['number', 'indefinite_pronoun']
  // It is a subject
  AND a.role = 'subject'
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent is plural
  AND c.number = 'plural'
  // The antecedent is a subject or an object
  AND c.role IN ['subject', 'object']
// Any subject wins over any object; among equals, the nearest does.
RETURN a.id AS anaphor, c.id AS antecedent,
  CASE WHEN c.role = 'subject' THEN 2.0 ELSE 1.0 END AS score, c.role AS antecedent_role
