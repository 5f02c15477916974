// captures: "Andere" or "die übrigen" without a noun, linked to the nearest plural.
// example: Einige Gäste blieben. Wir fuhren die anderen nach Hause.
// source: bridgegraph, as the English rule
// relation: comparison
// preposition: none
// parameter: window = 1
@anaphor
  @simple
  // Its head is "other"
  AND (a.lemma STARTS WITH 'de:ander' OR a.lemma STARTS WITH 'de:übrig') AND a.form <> 'name'
  // It is not "unter anderem" or "zum anderen"
  AND NOT a.preposition IN ['unter', 'zum']
WITH a
@antecedent
  @in_window @antecedent_third_person @antecedent_whole
  // The antecedent is plural
  AND c.number = 'plural'
@nearest
