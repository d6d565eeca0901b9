// What has only been claimed or imagined about $key, of the sort that would change its standing if it were so.
MATCH (subject:Entity)-[fact:CLAIMED_IN|IMAGINED_IN]->()
WHERE subject.story = $story AND $key IN fact.about AND NOT fact.stale AND fact.told < $told
  AND NOT fact.verb IN ['acts', 'mentioned', 'moves', 'uses']
RETURN type(fact) = 'CLAIMED_IN' AS claimed, fact.speaker AS speaker, fact.says AS says, fact.scene AS scene,
  fact.file AS file, fact.line AS line, fact.quote AS quote, fact.told AS told
ORDER BY told
