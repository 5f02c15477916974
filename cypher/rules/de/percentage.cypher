// captures: A percentage, linked to the set of which an earlier percentage was taken. The
//   paper's system leaves it out, as its anaphors are indefinite.
// example: Zehn Prozent der Wähler stimmten zu. Fünf Prozent enthielten sich.
// source: Pagel and Rösiger (2018), rule 5
// relation: set
// preposition: of
// systems: rules
// parameter: window = 2
@anaphor
  @simple
  // It is a percentage
  AND a.form = 'percentage'
WITH a
@antecedent
  @in_window
  // The antecedent modifies another percentage
  AND c.governor = 'de:%'
  // The antecedent is a genitive, or follows "von"
  AND (c.role = 'possessor' OR c.preposition = 'von')
@nearest
