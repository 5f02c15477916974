// captures: A part or an institution of a country, linked to the most salient country.
// example: In Japan bebte die Erde. Die Westküste wurde geräumt.
// source: Pagel and Rösiger (2018), rule 9
// relation: part
// preposition: of
// priority: 2
// confidence: 0.394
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
  // It is not demonstrative
  AND a.determiner <> 'demonstrative'
  // Its head is a part of a country
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'de:country_part'})
    WHERE w.id IN [a.term, a.lemma] }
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
  // The antecedent is a proper name
  AND c.form = 'name'
  // The antecedent is a country
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'de:country'})
    WHERE w.id = c.term }
// The subject of the first sentence is more salient than any frequency makes another.
RETURN a.id AS anaphor, c.id AS antecedent,
  c.mentions + CASE WHEN c.sentence = 0 AND c.role = 'subject' THEN 1000000 ELSE 0 END AS score,
  'country_part' AS lexicon, c.mentions AS mentions
