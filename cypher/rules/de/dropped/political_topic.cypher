// extends: political_topic
// captures: Dropped, so it runs only when named: a noun of politics, linked to the phrase most
//   strongly connected to it.
// source: Pagel and Rösiger (2018), rule 11, narrowed on DIRNDL
// replace: @connected with @connected_or_genitive
  @unanchored @act_or_person @earlier_sentence
