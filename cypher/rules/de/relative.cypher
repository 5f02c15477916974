// captures: A relative, linked to the nearest person.
// example: Anna Berg wurde verhaftet. Die Tochter schwieg.
// source: Pagel and Rösiger (2018), rule 2
// relation: associative
// preposition: of
// parameter: window = 2
// parameter: min_ratio = 0.4
@anaphor
  @listed @unmodified
  // Its head is a relative that takes arguments
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'de:relative'})
    WHERE w.id IN [a.term, a.lemma] AND w.ratio > $min_ratio }
WITH a
@antecedent
  @in_window
  // The antecedent is a person, a name but not of a place, or a personal pronoun but not "du"
  AND (c.entity = 'PERSON' OR (c.form = 'name' AND NOT c.entity IN ['LOC', 'GPE'])
    OR (c.lemma IN ['de:ich', 'de:wir', 'de:er', 'de:sie'] AND c.role <> 'possessor'))
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score, 'relative' AS lexicon
