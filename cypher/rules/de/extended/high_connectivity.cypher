// extends: high_connectivity
// captures: A plain definite phrase, linked to the singular that is most strongly connected to it.
// source: Pagel and Rösiger (2018), rule 10, narrowed on DIRNDL and on model-labelled text
// replace: @connected with @connected_or_genitive
// parameter: window = 2
// parameter: min_connectivity = 2.0
  @definite @unanchored @refers @no_name @no_time
  // It stands within no other phrase
  AND a.parent < 0
  @antecedent_noun @antecedent_no_modifier @antecedent_singular @no_time_for_antecedent
