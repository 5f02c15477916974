// captures: A professional role, linked to the most salient organisation.
// example: Die CDU hat getagt. Der Vorsitzende trat zurück.
// source: Pagel and Rösiger (2018), rule 4
// relation: associative
// preposition: of
// parameter: window = 4
@anaphor
  @listed @lemma_in(role) @no_country @no_pp @no_name
WITH a
@antecedent
  @in_window @antecedent_organisation
@most_mentioned(role)
