// extends: repeated_argument
// source: Pagel and Rösiger (2018), rule 7, narrowed on DIRNDL and on prose
// replace: @latest_argument with @nothing
// parameter: window = 1
  @definite @unanchored @refers @in_window @antecedent_noun @antecedent_singular
