// What has only been claimed or imagined about $key by $now, of the sort that would change its standing if it were so.
WITH $now AS now
MATCH (subject:Entity)-[fact:CLAIMED_IN|IMAGINED_IN]->()
WHERE subject.story = $story AND $key IN fact.about AND NOT fact.stale AND before(fact, now)
  AND NOT fact.verb IN ['acts', 'mentioned', 'uses']
RETURN type(fact) AS edge, fact.verb AS verb, subject.key AS subject, fact.speaker AS speaker, fact.says AS says,
  fact.past AS past, fact.scene AS scene, fact.file AS file, fact.line AS line, fact.quote AS quote, fact.told AS told
ORDER BY told
