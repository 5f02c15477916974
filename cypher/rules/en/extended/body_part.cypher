// captures: A part of the body, linked to the nearest person.
// example: Tom fell on the ice. The knee swelled at once.
// source: bridgegraph, chosen on GUMBridge
// relation: part
// preposition: of
// parameter: window = 2
@anaphor_with_head
  @plain_definite @no_adjective
@body_part
WITH a
@antecedent
  @in_window @antecedent_person
@nearest
