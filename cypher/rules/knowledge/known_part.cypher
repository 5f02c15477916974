// captures: A part that the user's own knowledge knows, linked to the whole that is under discussion.
// example: We opened the pump. The impeller was worn.
// source: bridgegraph
// relation: part
// preposition: of
// priority: 0
// confidence: 0.9
// precedes: judge
// parameter: reach = 30
MATCH (a:Markable)
WHERE a.batch = $batch
  // It stands for a concept of your own knowledge
  AND EXISTS { MATCH (a)-[:DENOTES]->(:Concept) }
WITH a
MATCH (a)-[d:DENOTES]->(part:Concept)
WHERE a.form <> 'pronoun'
  // It refers to a thing that is there
  AND NOT a.negated AND NOT a.role IN ['predicate', 'apposition', 'modifier', 'speaker']
  // It does not say itself whose it is
  AND NOT a.has_possessor AND NOT a.determiner IN ['possessive', 'demonstrative']
  AND NOT EXISTS {
    MATCH (owner:Markable)
    WHERE owner.batch = $batch AND owner.doc = a.doc AND owner.parent = a.position
      AND owner.governor = a.lemma AND owner.preposition IN ['of', 'von', 'vom']
      AND NOT d.label CONTAINS ' '
  }
  // With "a" it is a subject, and has the label's nouns alone
  AND (a.determiner <> 'indefinite' OR (a.role = 'subject' AND d.fit <> 'narrowed'))
  // With a noun more it has no place of its own: the freight elevator in stores
  AND NOT (d.fit = 'narrowed' AND a.has_pp)
  // It is no spare part
  AND NOT any(word IN a.modifiers WHERE word IN ['en:new', 'en:spare', 'en:replacement', 'de:neu'])
  AND NOT a.term STARTS WITH 'de:ersatz'
WITH a, d, part
// A few steps of kinds and parts lead to a whole
MATCH path = (part)-[:PART_OF|KIND_OF*0..3]->(:Concept)-[:PART_OF]->(whole:Concept)
WITH a, d, part, a.doc AS doc, whole.id AS wanted, nodes(path) AS steps, length(path) AS distance
// The text mentions that whole, or a kind of it
MATCH (c:Markable)-[e:DENOTES]->(:Concept)-[:KIND_OF*0..3]->(mentioned:Concept)
WHERE c.batch = $batch AND c.doc = doc AND mentioned.id = wanted
  // The whole comes before it, and within reach
  AND c.end_char <= a.start_char AND a.sentence - c.sentence <= $reach
  // The whole is there
  AND NOT c.negated
  // One of the two is called by a whole label
  AND NOT (d.fit = 'shortened' AND e.fit = 'shortened')
WITH a, d, part, c, steps, distance,
  c.lemma IN a.modifiers OR (a.term <> c.term AND a.term STARTS WITH c.term) AS is_named
// A noun before it is no other thing that the text mentions: the door seal
WHERE is_named OR d.fit <> 'narrowed' OR NOT EXISTS {
  MATCH (other:Markable)
  WHERE other.batch = $batch AND other.doc = a.doc AND other.lemma IN a.modifiers
    AND other.form = 'common' AND other.position < a.position
}
// The latest mention wins, unless it is only in passing. A nearer whole counts a little more.
RETURN a.id AS anaphor, c.id AS antecedent,
  c.sentence - 0.25 * distance
    + CASE WHEN is_named THEN 100.0 ELSE 0.0 END
    + CASE WHEN c.role = 'subject' THEN 0.4 WHEN c.role = 'object' THEN 0.2
        WHEN c.preposition IN ['unlike', 'than', 'like', 'from', 'beside', 'als', 'wie', 'neben'] THEN -3.0
        ELSE 0.0 END AS score,
  part.source AS source, part.iri AS concept, steps AS path
