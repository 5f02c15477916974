// captures: A day of the week, linked to the date just before it that says which week it is.
// example: The vote was set for May 7, 2015. Counting ended on Friday.
// source: bridgegraph, chosen on GUMBridge
// relation: comparison
// preposition: none
// parameter: window = 2
@anaphor
  @simple
  // Its head is a day of the week
  AND a.lemma IN ['en:monday', 'en:tuesday', 'en:wednesday', 'en:thursday', 'en:friday',
    'en:saturday', 'en:sunday']
  // It has no date of its own
  AND NOT a.has_number AND NOT a.has_apposition
WITH a
@antecedent
  @in_window @antecedent_name
  // The antecedent is another date
  AND c.entity = 'DATE' AND c.lemma <> a.lemma
@nearest
