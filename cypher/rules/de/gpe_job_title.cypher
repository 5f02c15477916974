// captures: The holder of a public office, linked to the most salient country.
// example: Italien stimmt zu. Der Finanzminister reist an.
// source: Pagel and Rösiger (2018), rule 3
// relation: associative
// preposition: of
@anaphor
  @listed @lemma_in(job_title) @no_country @no_pp @no_name
WITH a
@antecedent
  @antecedent_state
@most_mentioned(job_title)
