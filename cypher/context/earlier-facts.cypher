// What has been told of $keys, with the quotes, for a reader to hold a new scene against.
WITH $now AS now
MATCH (subject:Entity)-[fact]-()
WHERE subject.story = $story AND subject.key IN $keys AND fact.verb IS NOT NULL AND fact.told < now.told
  AND NOT fact.stale AND NOT fact.verb IN ['acts', 'mentioned', 'motif', 'thread', 'moves', 'enters', 'leaves']
  AND type(fact) <> 'TELLS' AND NOT coalesce(fact.untold, false)
RETURN subject.key AS key, fact.verb AS verb, type(fact) AS edge, fact.says AS says, fact.quote AS quote,
  fact.scene AS scene, fact.told AS told, fact.speaker AS speaker
ORDER BY told DESC, key, says
