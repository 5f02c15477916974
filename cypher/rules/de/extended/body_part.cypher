// captures: A part of the body, linked to the nearest person.
// example: Tom Berg stürzte auf dem Eis. Das Knie schwoll sofort an.
// source: bridgegraph, as the English rule
// relation: part
// preposition: of
// parameter: window = 2
@anaphor_with_head
  @listed @definite @unanchored @refers
@body_part
WITH a
@antecedent
  @in_window
  // The antecedent is a person
  AND (c.entity = 'PERSON' OR c.lemma IN ['de:ich', 'de:du', 'de:er', 'de:sie'])
@nearest
