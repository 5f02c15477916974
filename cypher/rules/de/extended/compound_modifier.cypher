// captures: A compound with a new head, linked to the phrase that its first part repeats.
// example: Die Stadt baut eine Brücke. Der Brückenbau dauert Jahre.
// source: bridgegraph, chosen on DIRNDL
// relation: associative
// preposition: of
// priority: 3
// confidence: 0.315
// parameter: window = 20
// parameter: min_letters = 4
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
  // No possessor, clause or apposition says what it belongs to
  AND NOT (a.has_possessor OR a.has_clause OR a.has_apposition)
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
  // The antecedent is a noun
  AND c.form IN ['common', 'name']
  // The antecedent is not so short as to match by chance
  AND size(c.term) >= 3 + $min_letters
  // It is a compound that begins with the antecedent's head
  AND a.term STARTS WITH c.term AND a.term <> a.lemma
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score
