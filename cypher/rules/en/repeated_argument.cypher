// captures: A noun without its argument, linked to the latest mention of an argument that the
//   same noun has elsewhere in the document.
// example: Residents of the town fled. The town burned. Soldiers helped residents.
// source: Hou, Markert and Strube (2014), rule 7
// relation: associative
// preposition: of
// parameter: min_ratio = 0.5
@anaphor_with_head
  @listed @common @takes_arguments @no_noun @no_adjective
  // It has no indefinite determiner
  AND NOT EXISTS { MATCH (w:Lemma)-[:IN_LEXICON]->(:Lexicon {id: 'en:indefinite_determiner'})
    WHERE w.id IN a.modifiers }
@arguments_elsewhere
@latest_argument
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score, h.ratio AS ratio
