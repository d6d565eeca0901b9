// Each secret, and whether the reader has been told it.
WITH $now AS now
MATCH (secret:Secret)
WHERE secret.story = $story
RETURN secret.key AS key, secret.reveal_in AS reveal_in, secret.closed AS closed,
  EXISTS { MATCH (secret)-[shown:REVEALED_IN]->() WHERE NOT shown.stale AND shown.told < now.told } AS revealed
ORDER BY key
