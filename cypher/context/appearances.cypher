// Which entities each earlier scene touched, and how. The last word on each is also where they were last seen.
WITH $now AS now
MATCH (subject:Entity)-[fact]->(other)
WHERE subject.story = $story AND fact.verb IS NOT NULL AND NOT fact.stale AND before(fact, now)
RETURN subject.key AS key, fact.scene AS scene, other.kind AS other_kind, other.key AS other, fact.told AS told,
  CASE WHEN fact.past THEN 'PAST' ELSE type(fact) END AS how
UNION ALL
WITH $now AS now
MATCH (scene:Scene)-[:SET_IN]->(place:Place)
WHERE scene.story = $story AND before(scene, now)
RETURN place.key AS key, scene.key AS scene, null AS other_kind, null AS other, scene.told AS told, 'SET_IN' AS how
