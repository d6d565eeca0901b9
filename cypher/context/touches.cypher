// The facts told so far about the things among $keys. That someone is on stage is no reminder of what they owe.
WITH $now AS now
MATCH (thing:Entity)-[fact]-()
WHERE thing.story = $story AND thing.key IN $keys AND NOT thing.kind IN ['character', 'group', 'place']
  AND fact.verb IS NOT NULL AND NOT fact.stale AND fact.scene IS NOT NULL AND fact.told < now.told
RETURN thing.key AS key, fact.scene AS scene, fact.told AS told, fact.status AS status
ORDER BY told, key
