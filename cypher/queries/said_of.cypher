// captures: All that is said of something, under any of its names or by a pronoun: each sentence
//   that mentions it, with the statements that have it as an argument. The name may be a noun.
// parameter: name = "pump"
// parameter: limit = 200
@called
@said_of(x)
OPTIONAL MATCH (x)-[:SAME_AS]->(who:Identity)
RETURN DISTINCT x.doc AS document, sentence.position AS sentence_number, x.name AS entity,
  who.id AS identity, a.role AS role, s.lemma AS verb, s.state AS state,
  coalesce(s.negated, false) OR coalesce(m.negated, false) AS negated, s.modality AS modality,
  sentence.text AS sentence
ORDER BY document, sentence_number, entity, verb, state, role
LIMIT $limit
