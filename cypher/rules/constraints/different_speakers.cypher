// captures: The speakers of a dialogue, each with the I of their turns.
// example: User: I rented a house.\nAgent: I can help.
// source: bridgegraph
// relation: constraint
MATCH (a:Markable)
WHERE a.batch = $batch
  @speaker_of_its_turn
RETURN a.id AS mention, a.turn AS value
