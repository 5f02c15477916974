// captures: The members of every lexicon.
MATCH (w:Lemma)-[:IN_LEXICON]->(l:Lexicon)
RETURN w.id AS lemma, l.name AS lexicon
