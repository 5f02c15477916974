// captures: Two labels of one concept of the user's own knowledge, such as a noun and its tag.
// example: The feed pump tripped. We restarted P-101A.
// source: bridgegraph
// relation: coreference
// priority: 0.3
// confidence: 0.9
// precedes: judge
MATCH (a:Markable)-[d:DENOTES]->(k:Concept)
WHERE a.batch = $batch
  // It is a name or is definite, and has a whole label with no noun more
  AND d.fit = 'exact' AND (a.name <> '' OR a.determiner = 'definite') AND NOT a.negated
WITH a, d, k
MATCH (k)<-[e:DENOTES]-(c:Markable)
WHERE c.batch = $batch AND c.doc = a.doc AND c.end_char <= a.start_char
  // The antecedent has another label
  AND e.fit = 'exact' AND e.label <> d.label AND c.number = a.number AND NOT c.negated
  // The concept is one thing, or else the antecedent is near and nothing tells the two apart
  AND (k.name <> '' OR (a.sentence - c.sentence <= 3 AND NOT a.embeds
    AND (NOT a.has_adjective OR toLower(a.text) = 'the ' + toLower(d.label))))
RETURN a.id AS anaphor, c.id AS antecedent, 1.0 AS score
