// extends: relative
// source: Pagel and Rösiger (2018), rule 2, narrowed on model-labelled text
  @unanchored
