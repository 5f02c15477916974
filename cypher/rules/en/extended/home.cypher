// captures: "Home" by itself, linked to the nearest person.
// example: Tom missed the bus and had to stay at home.
// source: bridgegraph, chosen on GUMBridge
// relation: associative
// preposition: of
// parameter: window = 1
@anaphor
  @new_head @unanchored @refers @no_adjective
  // Its head is "home", with no determiner
  AND a.lemma = 'en:home' AND a.determiner = 'none' AND a.number = 'singular'
WITH a
@antecedent
  @in_window @antecedent_person
@nearest
