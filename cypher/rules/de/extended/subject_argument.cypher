// extends: subject_argument
// source: Pagel and Rösiger (2018), rule 8, narrowed on DIRNDL
// replace: @connected with @connected_or_genitive
  @unanchored @earlier_sentence
  // Its head is a person
  AND h.category = 'person'
