// extends: building_part
// captures: A part of a building, linked to a building, or else to the phrase that is most
//   strongly connected to it.
// source: Pagel and Rösiger (2018), rule 1, narrowed on DIRNDL
// parameter: min_connectivity = 2.0
// replace: @best_connected_part with @building_or_connected
