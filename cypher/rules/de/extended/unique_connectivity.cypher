// extends: unique_connectivity
// source: Pagel and Rösiger (2018), rule 12, narrowed on DIRNDL
// replace: @connected with @connected_or_genitive
  @unanchored @no_rule_of_its_own @act_or_person @earlier_sentence
  // The antecedent is in the first sentence
  AND c.sentence = 0
