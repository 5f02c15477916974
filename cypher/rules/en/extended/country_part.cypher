// captures: A part or an institution of a country, linked to the most salient geopolitical
//   entity.
// example: Peru voted on Sunday. Peru is divided. The army stayed calm.
// source: Pagel and Rösiger (2018), rule 9, for English
// relation: part
// preposition: in
// priority: 3
// confidence: 0.379
// parameter: window = 4
// parameter: min_mentions = 2
MATCH (a:Markable)
WHERE a.batch = $batch
  // It is a common noun phrase
  AND a.form = 'common'
  // It is definite
  AND a.determiner = 'definite'
  // Its head is new
  AND NOT a.repeated
  // It contains no other noun phrase
  AND NOT a.embeds
  // Nothing that follows it says what it belongs to
  AND NOT (a.has_pp OR a.has_clause OR a.has_apposition)
  // It refers: it is no predicate, apposition or noun modifier
  AND NOT a.role IN ['predicate', 'apposition', 'modifier']
  // Its head is a part of a country
  AND EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'en:country_part'})
    WHERE w.id = a.lemma }
  // No rule of its own covers its head
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(l:Lexicon)
    WHERE w.id = a.lemma AND l.name IN ['job_title', 'role'] }
  // No noun modifies it
  AND NOT a.has_noun
  // No country modifies it
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(l:Lexicon)
    WHERE l.id IN ['en:country', 'en:country_adjective'] AND w.id IN a.modifiers }
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent is a geopolitical entity
  AND c.entity = 'GPE'
  // The antecedent does not just modify a noun
  AND c.role <> 'modifier'
  // The antecedent is mentioned often
  AND c.mentions >= $min_mentions
RETURN a.id AS anaphor, c.id AS antecedent, c.mentions AS score,
  'country_part' AS lexicon, c.mentions AS mentions
