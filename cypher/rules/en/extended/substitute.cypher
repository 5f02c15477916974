// captures: "One" in place of a noun, linked to the nearest noun, for which it stands.
// example: She tried a wool scarf. Then she bought a red one.
// source: bridgegraph, chosen on GUMBridge and model-labelled text
// relation: comparison
// preposition: none
// parameter: window = 1
@anaphor
  @single @refers
  // Its head is "one"
  AND a.lemma IN ['en:one', 'en:ones']
  // It has a modifier, which is not "no"
  AND size(a.modifiers) > 0 AND NOT 'en:no' IN a.modifiers
WITH a
@antecedent
  @in_window @antecedent_no_modifier
  // The antecedent is a common noun other than "one"
  AND c.form = 'common' AND c.lemma <> a.lemma
@nearest
