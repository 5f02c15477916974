// captures: The antecedent candidates of the hybrid system. An anaphor has the markables just
//   before it, the first of the document, and the latest mention of each of the commonest heads.
//   Rather than list the pairs, this says up to which position each markable stays a candidate.
// parameter: recent = 30
// parameter: opening = 6
// parameter: frequent = 10
MATCH (c:Markable)
WHERE c.batch = $batch
RETURN c.id AS candidate,
  CASE
    WHEN c.position < $opening THEN 1000000000
    WHEN c.salience_rank <= $frequent AND c.next_mention < 0 THEN 1000000000
    WHEN c.salience_rank <= $frequent AND c.next_mention > c.position + $recent THEN c.next_mention
    ELSE c.position + $recent
  END AS until
