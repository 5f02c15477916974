// captures: A relative, linked to the nearest person who is not one.
// example: Ann Lee was arrested. The husband refused to comment.
// source: Hou, Markert and Strube (2014), rule 2
// relation: associative
// preposition: of
// parameter: window = 2
// parameter: min_ratio = 0.5
@anaphor_with_head
  @listed @lemma_in(relative) @takes_arguments @no_noun @no_adjective
WITH a, h
@antecedent
  @in_window
  // The antecedent is not a relative
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'en:relative'})
    WHERE w.id = c.lemma }
WITH a, h, c, c.lemma AS its_head
MATCH (x:Lemma {id: its_head})
// The antecedent is a person
WHERE (c.entity = 'PERSON' OR c.lemma IN ['en:i', 'en:we', 'en:you', 'en:he', 'en:she']
  OR (c.form = 'common' AND x.category = 'person'))
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score,
  'relative' AS lexicon, h.ratio AS ratio
