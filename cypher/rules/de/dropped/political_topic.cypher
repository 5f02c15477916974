// extends: political_topic
// source: Pagel and Rösiger (2018), rule 11, narrowed on DIRNDL
// replace: @connected with @connected_or_genitive
  @unanchored @act_or_person @earlier_sentence
