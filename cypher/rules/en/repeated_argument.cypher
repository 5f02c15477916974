// captures: A noun without its argument, linked to the latest mention of an argument that the
//   same noun has elsewhere in the document.
// example: Residents of the town fled. The town burned. Soldiers helped residents.
// source: Hou, Markert and Strube (2014), rule 7
// relation: associative
// preposition: of
// priority: 4
// confidence: 0.464
// parameter: min_ratio = 0.5
MATCH (a:Markable)-[:HEAD]->(h:Lemma)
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
  // It is a common noun phrase
  AND a.form = 'common'
  // Its head takes arguments
  AND h.ratio > $min_ratio
  // No noun modifies it
  AND NOT a.has_noun
  // No adjective modifies it
  AND NOT a.has_adjective
  // It has no indefinite determiner
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'en:indefinite_determiner'})
    WHERE w.id IN a.modifiers }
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
