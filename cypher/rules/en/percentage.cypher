// captures: A percentage, linked to the set of which an earlier percentage was taken.
// example: Half a percent of the farms grew. Ten percent closed.
// source: Hou, Markert and Strube (2014), rule 5
// relation: set
// preposition: of
// parameter: window = 2
@anaphor
  @listed
  // It is a percentage
  AND a.form = 'percentage'
WITH a
@antecedent
  @in_window
  // The antecedent modifies another percentage
  AND c.governor = 'en:%'
  // The antecedent follows "of"
  AND c.preposition = 'of'
@nearest
