// captures: All that is said of the parts of something. A part is a thing that a link or a fact ties
//   to it, or that is written as its own: its seal, the seal of the pump. `verb` narrows it down.
// parameter: name = "pump"
// parameter: verb = ""
// parameter: limit = 200
@called
@parts
@said_of(part)
WITH x, part, m, sentence, a, s
WHERE $verb = '' OR toLower($verb) IN [s.lemma, s.state]
RETURN DISTINCT x.doc AS document, sentence.position AS sentence_number, x.name AS whole,
  part.name AS part, a.role AS role, s.lemma AS verb, s.state AS state,
  coalesce(s.negated, false) OR coalesce(m.negated, false) AS negated, s.modality AS modality,
  sentence.text AS sentence
ORDER BY document, sentence_number, whole, part, verb, state, role
LIMIT $limit
