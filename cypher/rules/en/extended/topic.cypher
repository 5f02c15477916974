// captures: A plain definite phrase, linked to what the text is about if the two are connected.
// example: The city is old. The city is small. It rained all week. We hid. The suburbs flooded.
// source: bridgegraph, chosen on GUMBridge
// relation: associative
// preposition: of
// parameter: window = 30
// parameter: max_rank = 3
// parameter: min_connectivity = 2.0
@anaphor_with_head
  @plain_definite @no_time
  // It stands within no other phrase
  AND a.parent < 0
WITH a, h
@antecedent
  @in_window @antecedent_noun @antecedent_no_clause
  // The antecedent has no noun or name before its head
  AND NOT (c.has_noun OR c.has_name)
  // The antecedent has one of the commonest heads
  AND c.salience_rank <= $max_rank AND c.mentions > 1
  // The antecedent has a determiner
  AND c.determiner <> 'none'
@connected_or_genitive
  @strongly
RETURN a.id AS anaphor, c.id AS antecedent, c.mentions AS score,
  c.mentions AS mentions, e.score AS connectivity, e.count AS pattern_count
