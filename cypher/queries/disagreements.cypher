// captures: Where rules disagree: a proposal that lost to a link with another antecedent.
// parameter: limit = 100
MATCH (winner:Markable)<-[l:BRIDGES_TO]-(a:Markable)-[p:PROPOSED]->(loser:Markable)
WHERE loser.id <> winner.id AND p.rule <> 'learned'
RETURN a.doc AS document, a.text AS anaphor, l.rule AS rule, winner.text AS antecedent,
  p.rule AS overruled, loser.text AS its_pick
ORDER BY document, anaphor, overruled, its_pick
LIMIT $limit
