// captures: "Others" or "another" without a noun, linked to the "some" or "one" that it
//   contrasts with, or else to the nearest plural.
// example: Some guests stayed. We drove the others home.
// source: bridgegraph, chosen on GUMBridge
// relation: comparison
// preposition: none
// parameter: window = 1
@anaphor
  @single
  // Its head is "other"
  AND a.lemma IN ['en:other', 'en:others', 'en:another']
  // It is not "each other"
  AND NOT 'en:each' IN a.modifiers
WITH a
@antecedent
  @in_window @antecedent_whole
// The antecedent is a part of some set, or a plural
WITH a, c, (c.lemma IN ['en:some', 'en:one']
  OR any(word IN c.modifiers WHERE word IN ['en:some', 'en:one', 'en:many', 'en:most'])) AS is_part
WHERE is_part OR c.number = 'plural'
RETURN a.id AS anaphor, c.id AS antecedent, CASE WHEN is_part THEN 2.0 ELSE 1.0 END AS score
