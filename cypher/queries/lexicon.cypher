// captures: The words of a lexicon, with their argument-taking ratios.
// parameter: id = "en:building_part"
MATCH (w:Lemma)-[:IN_LEXICON]->(l:Lexicon)
WHERE l.id = $id
RETURN w.text AS word, w.ratio AS ratio, w.ratio_source AS ratio_source
ORDER BY word
