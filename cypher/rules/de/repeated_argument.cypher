// captures: A noun without its argument, linked to the latest mention of an argument that the
//   same noun has elsewhere in the document.
// example: Das Dorf brannte. Die Bewohner flohen. Später kehrten Bewohner des Dorfes zurück.
// source: Pagel and Rösiger (2018), rule 7
// relation: associative
// preposition: of
// priority: 8
// confidence: 0.033
// parameter: min_ratio = 0.4
MATCH (a:Markable)-[:HEAD]->(h:Lemma)
WHERE a.batch = $batch
  // Candidate: it is neither a pronoun nor a name
  AND a.form = 'common'
  // Candidate: it is definite
  AND a.determiner IN ['definite', 'demonstrative', 'possessive']
  // Candidate: its head is new
  AND NOT a.repeated
  // Candidate: it contains no other noun phrase
  AND NOT a.embeds
  // Its head takes arguments
  AND h.ratio > $min_ratio
  // No adjective modifies it
  AND NOT a.has_adjective
  // No noun modifies it
  AND NOT a.has_noun
  // No prepositional phrase modifies it
  AND NOT a.has_pp
WITH a, h
MATCH (m:Markable)
WHERE m.batch = $batch AND m.doc = a.doc
  // The same noun occurs in the document
  AND m.lemma = a.lemma
// Its nominal premodifiers, possessors and prepositional objects:
UNWIND m.arguments AS argument
WITH DISTINCT a, h, argument
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent's head is an argument of that noun
  AND c.lemma = argument
// Only each argument's latest mention can win, and a book has thousands of earlier ones.
WITH a, h, argument, max(c.sentence) AS its_sentence, max(c.position) AS its_position
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc AND c.sentence = its_sentence AND c.position = its_position
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score,
  h.ratio AS ratio
