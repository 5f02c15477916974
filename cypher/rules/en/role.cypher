// captures: A professional role, linked to the most salient organisation.
// example: Microsoft reported a loss. The chairman resigned.
// source: Hou, Markert and Strube (2014), rule 4
// relation: associative
// preposition: of
// parameter: window = 4
@anaphor
  @listed @lemma_in(role)
WITH a
@antecedent
  @in_window @antecedent_name @antecedent_organisation
@most_mentioned(role)
