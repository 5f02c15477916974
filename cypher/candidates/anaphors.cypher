// captures: The possible anaphors, with which each of a paper's rules begins.
@anaphor
  @listed
RETURN a.id AS anaphor
