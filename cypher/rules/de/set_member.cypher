// captures: Members of a set, linked to the nearest plural subject, or else object. The paper's
//   system leaves it out, as its anaphors are indefinite.
// example: Die Gäste warteten draußen. Einige schliefen ein.
// source: Pagel and Rösiger (2018), rule 6
// relation: set
// preposition: member of
// systems: rules
// parameter: window = 1
@anaphor
  @simple @member_of_a_plural
