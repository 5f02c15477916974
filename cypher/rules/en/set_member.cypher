// captures: Members of a set, linked to the nearest plural subject, or else object.
// example: The guests waited outside. Some fell asleep.
// source: Hou, Markert and Strube (2014), rule 6
// relation: set
// preposition: member of
// parameter: window = 2
@anaphor
  @listed @member_of_a_plural
