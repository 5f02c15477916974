// captures: A professional role, linked to the most salient organisation.
// example: Microsoft reported a loss. The chairman resigned.
// source: Hou, Markert and Strube (2014), rule 4
// relation: associative
// preposition: of
// priority: 7
// confidence: 0.321
// parameter: window = 4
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
  // Its head is a professional role
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'en:role'})
    WHERE w.id = a.lemma }
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent is a proper name
  AND c.form = 'name'
  // The antecedent is an organisation
  AND c.entity = 'ORG'
RETURN a.id AS anaphor, c.id AS antecedent, c.mentions AS score,
  'role' AS lexicon, c.mentions AS mentions
