// Every real fact in telling order, with the line at which it stands.
MATCH (subject:Entity)-[fact]->(other)
WHERE subject.story = $story AND fact.verb IS NOT NULL AND NOT type(fact) IN ['CLAIMED_IN', 'IMAGINED_IN']
RETURN type(fact) AS edge, fact.verb AS verb, subject.key AS subject,
  CASE WHEN other.kind IS NULL THEN null ELSE other.key END AS other,
  fact.says AS says, fact.scene AS scene, fact.file AS file, fact.line AS line, fact.quote AS quote, fact.told AS told,
  fact.at AS at, fact.earlier AS earlier, fact.past AS past, fact.stale AS stale, fact.shared AS shared,
  fact.ends AS ends, fact.untold AS untold, fact.change AS change, fact.many AS many, fact.value AS value,
  coalesce(fact.trait, fact.relation, fact.status) AS term, fact.teller AS teller
ORDER BY told, edge, subject, other
