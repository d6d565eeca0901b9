// Who knows a secret
WITH '' AS wanted // Put part of the secret's name here. Left empty, it is the one most widely known.
MATCH (secret:Secret)
WHERE secret.story = $story AND toLower(secret.name) CONTAINS toLower(wanted)
WITH secret, toLower(secret.name) = toLower(wanted) AS exact, COUNT { MATCH (secret)<-[:KNOWS]-() } AS weight
ORDER BY exact DESC, weight DESC, secret.key LIMIT 1
OPTIONAL MATCH (who:Entity)-[fact:KNOWS|TELLS|UNAWARE_OF|FORGETS]->(secret)
// Someone who has learnt it since is no longer in the dark.
WHERE NOT fact.stale AND NOT EXISTS {
  MATCH (who)-[learnt:KNOWS]->(secret)
  WHERE fact.verb IN ['unaware', 'forgets'] AND NOT learnt.untold AND NOT learnt.stale AND overtakes(learnt, fact)
}
RETURN secret, fact, who
