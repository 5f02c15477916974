// captures: Members of a set, linked to the nearest plural subject, or else object.
// example: The guests waited outside. Some fell asleep.
// source: Hou, Markert and Strube (2014), rule 6, narrowed on GUMBridge
// relation: set
// preposition: member of
// priority: 13
// confidence: 0.185
// parameter: window = 2
MATCH (a:Markable)
WHERE a.batch = $batch
  // List A: it contains no other noun phrase
  AND NOT a.embeds
  // List A: it has no adjective or adverb in the comparative
  AND NOT a.comparative
  // List A: it has no comparative marker
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'en:comparative_marker'})
    WHERE w.id IN a.modifiers }
  // List A: if it is definite, its head is new
  AND NOT (a.determiner = 'definite' AND a.repeated)
  // It is a number or an indefinite pronoun
  AND a.form IN ['number', 'indefinite_pronoun']
  // It is a subject
  AND a.role = 'subject'
  // It is no date or sum
  AND NOT a.entity IN ['DATE', 'TIME', 'MONEY']
  // No clause restricts it
  AND NOT a.has_clause
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is not the speaker or the hearer
  AND c.person = 3
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent is plural
  AND c.number = 'plural'
  // The antecedent is a subject or an object
  AND c.role IN ['subject', 'object']
// Any subject wins over any object; among equals, the nearest does.
RETURN a.id AS anaphor, c.id AS antecedent,
  CASE WHEN c.role = 'subject' THEN 2.0 ELSE 1.0 END AS score, c.role AS antecedent_role
