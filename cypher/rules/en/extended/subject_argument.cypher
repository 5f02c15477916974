// extends: subject_argument
// source: Hou, Markert and Strube (2014), rule 8, narrowed on GUMBridge and model-labelled text
// parameter: min_connectivity = 2.0
// replace: @connected with @connected_or_genitive
  @definite_or_bare_plural @new_head @unanchored @antecedent_noun @antecedent_whole @strongly
  // It is definite, or its head is a person
  AND (a.determiner = 'definite' OR h.category = 'person')
