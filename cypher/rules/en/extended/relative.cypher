// captures: A relative, linked to the nearest person who is not one.
// example: Ann Lee was arrested. The husband refused to comment.
// source: Hou, Markert and Strube (2014), rule 2, narrowed on GUMBridge
// relation: associative
// preposition: of
// priority: 1
// confidence: 0.5
// parameter: window = 2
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
  // Its head is a relative
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'en:relative'})
    WHERE w.id = a.lemma }
  // Its head takes arguments
  AND h.ratio > $min_ratio
  // No noun modifies it
  AND NOT a.has_noun
  // No adjective modifies it
  AND NOT a.has_adjective
  // It is a common noun phrase
  AND a.form = 'common'
  // It is definite
  AND a.determiner = 'definite'
WITH a, h
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent is a person
  AND (c.entity = 'PERSON' OR c.lemma IN ['en:i', 'en:we', 'en:you', 'en:he', 'en:she']
    OR (c.form = 'common' AND EXISTS { MATCH (w:Lemma)
      WHERE w.id = c.lemma AND w.category = 'person' }))
  // The antecedent is not a relative
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'en:relative'})
    WHERE w.id = c.lemma }
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score,
  'relative' AS lexicon, h.ratio AS ratio
