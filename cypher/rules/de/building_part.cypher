// captures: A part of a building, linked to the phrase that is most strongly connected to it.
// example: Wir mieteten ein Haus. Der Keller war feucht.
// source: Pagel and Rösiger (2018), rule 1
// relation: part
// preposition: of
// parameter: window = 2
@anaphor_with_head
  @listed @lemma_in(building_part) @no_noun
WITH a, h
@antecedent
  @in_window
@best_connected_part
