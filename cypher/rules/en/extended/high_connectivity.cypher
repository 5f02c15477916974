// captures: A plain definite phrase with a new head, linked to a phrase to which it is strongly
//   connected. It covers the parts of documents and events too.
// example: We read a book. We had met the author.
// source: Pagel and Rösiger (2018), rule 10, for English
// relation: associative
// preposition: of
// priority: 11
// confidence: 0.205
// parameter: window = 2
// parameter: min_connectivity = 3.0
MATCH (a:Markable)-[:HEAD]->(h:Lemma)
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
  // No noun modifies it
  AND NOT a.has_noun
  // No adjective modifies it
  AND NOT a.has_adjective
  // No rule of its own covers its head
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(l:Lexicon)
    WHERE w.id = a.lemma AND l.name IN ['building_part', 'relative', 'job_title', 'role'] }
  // It is not left to subject_argument
  AND NOT (a.role = 'subject' AND coalesce(h.ratio, 0.0) > 0.5)
  // It is not a time
  AND NOT a.entity IN ['DATE', 'TIME'] AND coalesce(h.category, '') <> 'time'
WITH a, h
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent is a noun
  AND c.form IN ['common', 'name']
  // The antecedent does not just modify a noun
  AND c.role <> 'modifier'
WITH a, h, c
// The two heads are connected
MATCH (h)-[e:CONNECTED|GENITIVE]->(y:Lemma)
WHERE y.id = c.lemma
  // The two are strongly connected
  AND e.score > $min_connectivity
RETURN a.id AS anaphor, c.id AS antecedent, e.score AS score,
  e.score AS connectivity, e.count AS pattern_count
