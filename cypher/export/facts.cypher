// Every fact, in telling order. Being on stage is most of them, and presence.cypher gives that more cheaply.
MATCH (subject:Entity)-[fact]->(other)
WHERE subject.story = $story AND fact.verb IS NOT NULL AND (type(fact) <> 'ACTS_IN' OR fact.stale OR fact.past)
RETURN type(fact) AS edge, fact.verb AS verb, subject.key AS subject,
  CASE WHEN other.kind IS NULL THEN null ELSE other.key END AS other,
  fact.says AS says, fact.scene AS scene, fact.file AS file, fact.quote AS quote, fact.told AS told, fact.at AS at,
  fact.earlier AS earlier, fact.past AS past, fact.stale AS stale,
  coalesce(fact.shared, false) AS shared, coalesce(fact.ends, false) AS ends,
  coalesce(fact.untold, false) AS untold, coalesce(fact.change, false) AS change,
  coalesce(fact.many, false) AS many, fact.value AS value,
  coalesce(fact.trait, fact.relation, fact.status) AS term, coalesce(fact.teller, fact.speaker) AS source
ORDER BY told, edge, subject, other
