// captures: The pairwise instances of the learning-based systems: the list A_ml, each member with
//   the phrases before it in its own and the two previous sentences.
// source: Hou, Markert and Strube (2014), section 4.3
// parameter: window = 2
MATCH (a:Markable)
WHERE a.batch = $batch
  // It contains no other noun phrase
  AND NOT a.embeds
  // It has no adjective or adverb in the comparative
  AND NOT a.comparative
  // It has no comparative marker
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'en:comparative_marker'})
    WHERE w.id IN a.modifiers }
  // It is neither a pronoun nor a name
  AND NOT a.form IN ['pronoun', 'name']
WITH a
MATCH (c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc
  // The antecedent precedes it
  AND c.end_char <= a.start_char
  // The antecedent is within the window
  AND c.sentence >= a.sentence - $window AND c.sentence <= a.sentence
RETURN a.id AS anaphor, c.id AS antecedent
