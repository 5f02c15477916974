// captures: What relates to the entities of one name, in all documents.
// parameter: name = "Leeds"
MATCH (n:Name)<-[:NAMED]-(e:Entity)<-[r:RELATES_TO]-(x:Entity)
WHERE toLower(n.text) = toLower($name)
RETURN e.doc AS document, x.name AS subject, r.preposition AS preposition, e.name AS object,
  r.origin AS origin, r.confidence AS confidence
ORDER BY document, subject, origin
