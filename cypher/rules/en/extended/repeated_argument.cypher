// extends: repeated_argument
// source: Hou, Markert and Strube (2014), rule 7, narrowed on GUMBridge and model-labelled text
// parameter: window = 1
// replace: @latest_argument with @nothing
  @definite_or_bare_plural @unanchored @refers @in_window
  // There it has a prepositional phrase, a possessor or a name
  AND (m.has_pp OR m.has_possessor OR m.has_name)
  // The antecedent is a name or a definite noun
  AND (c.form = 'name' OR (c.form = 'common' AND c.determiner = 'definite'))
  // It is not one of a list
  AND NOT coalesce(a.conjunct, false)
  // No number modifies it
  AND NOT a.has_number
