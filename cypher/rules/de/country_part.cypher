// captures: A part or an institution of a country, linked to the most salient country.
// example: In Japan bebte die Erde. Die Westküste wurde geräumt.
// source: Pagel and Rösiger (2018), rule 9
// relation: part
// preposition: of
@anaphor
  @listed @lemma_in(country_part) @unmodified
  // It is not demonstrative
  AND a.determiner <> 'demonstrative'
WITH a
@antecedent
  @antecedent_state
// The subject of the first sentence is more salient than any frequency makes another.
RETURN a.id AS anaphor, c.id AS antecedent,
  c.mentions + CASE WHEN c.sentence = 0 AND c.role = 'subject' THEN 1000000 ELSE 0 END AS score,
  'country_part' AS lexicon, c.mentions AS mentions
