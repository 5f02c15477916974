// captures: A relative, linked to the nearest person.
// example: Anna Berg wurde verhaftet. Die Tochter schwieg.
// source: Pagel and Rösiger (2018), rule 2
// relation: associative
// preposition: of
// priority: 1
// confidence: 0.5
// parameter: window = 2
// parameter: min_ratio = 0.4
MATCH (a:Markable)
WHERE a.batch = $batch
  // Candidate: it is neither a pronoun nor a name
  AND a.form = 'common'
  // Candidate: it is definite
  AND a.determiner IN ['definite', 'demonstrative', 'possessive']
  // Candidate: its head is new
  AND NOT a.repeated
  // Candidate: it contains no other noun phrase
  AND NOT a.embeds
  // Its head is a relative that takes arguments
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'de:relative'})
    WHERE w.id IN [a.term, a.lemma] AND w.ratio > $min_ratio }
  // No adjective modifies it
  AND NOT a.has_adjective
  // No noun modifies it
  AND NOT a.has_noun
  // No prepositional phrase modifies it
  AND NOT a.has_pp
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent is a person, a name but not of a place, or a personal pronoun but not "du"
  AND (c.entity = 'PERSON' OR (c.form = 'name' AND NOT c.entity IN ['LOC', 'GPE'])
    OR (c.lemma IN ['de:ich', 'de:wir', 'de:er', 'de:sie'] AND c.role <> 'possessor'))
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score,
  'relative' AS lexicon
