// captures: Two people whose names differ in the number of their middle initials.
// example: Alan B. C. Frost called Alan C. Frost.
// source: bridgegraph
// relation: constraint
MATCH (a:Markable)
WHERE a.batch = $batch
  // It is the whole name of a person, with the first name written out
  AND a.entity = 'PERSON' AND size(a.name_words) > 2
  AND NOT left(a.name, 2) ENDS WITH '.'
UNWIND a.name_words AS word
WITH a, word
// The word is an initial
WHERE word ENDS WITH '.' AND size(word) = 2
RETURN a.id AS mention, count(word) AS value
