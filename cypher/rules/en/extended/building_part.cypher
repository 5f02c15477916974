// extends: building_part
// captures: A part of a building, linked to a building, or else to the phrase that is most
//   strongly connected to it.
// source: Hou, Markert and Strube (2014), rule 1, narrowed on GUMBridge
// parameter: min_connectivity = 2.0
// replace: @best_connected_part with @building_or_connected
  @definite_or_bare_plural @new_head
  // It is definite or a subject
  AND (a.determiner = 'definite' OR a.role = 'subject')
