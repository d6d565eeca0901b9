// Where each motif has come so far, and what it came to mean there.
WITH $now AS now
MATCH (motif:Motif)-[turn:RECURS_IN|TRANSFORMS]-()
WHERE motif.story = $story AND turn.scene IS NOT NULL AND turn.told < now.told AND NOT coalesce(turn.stale, false)
RETURN motif.key AS key, motif.name AS name, turn.scene AS scene, turn.told AS told, turn.quote AS quote,
  CASE WHEN type(turn) = 'TRANSFORMS' THEN turn.says END AS meaning
ORDER BY told, key
