// captures: A noun without its argument, linked to the latest mention of an argument that the
//   same noun has elsewhere in the document.
// example: Das Dorf brannte. Die Bewohner flohen. Später kehrten Bewohner des Dorfes zurück.
// source: Pagel and Rösiger (2018), rule 7
// relation: associative
// preposition: of
// parameter: min_ratio = 0.4
@anaphor_with_head
  @listed @takes_arguments @unmodified
@arguments_elsewhere
@latest_argument
// All score alike, so the nearest wins.
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score, h.ratio AS ratio
