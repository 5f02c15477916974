// captures: A part of a building, linked to the phrase that is most strongly connected to it.
// example: We rented a house. The roof leaked.
// source: Hou, Markert and Strube (2014), rule 1
// relation: part
// preposition: of
// parameter: window = 2
@anaphor_with_head
  @listed @common @lemma_in(building_part) @no_noun
WITH a, h
@antecedent
  @in_window
@best_connected_part
