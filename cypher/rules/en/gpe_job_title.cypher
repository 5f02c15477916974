// captures: The holder of a public office, linked to the most salient geopolitical entity.
// example: Japan cut its forecast. The prime minister stayed calm.
// source: Hou, Markert and Strube (2014), rule 3
// relation: associative
// preposition: in
@anaphor
  @listed @lemma_in(job_title) @no_country
WITH a
@antecedent
  @antecedent_state
@most_mentioned(job_title)
