// Who knows which secret by now. Acting on one shows knowledge, unless that is the very leak that a rule reports.
WITH $now AS now
MATCH (who:Entity)-[knows:KNOWS|ACTS_ON|TELLS]->(secret:Secret)
WHERE secret.story = $story AND before(knows, now) AND (type(knows) = 'KNOWS' OR knows.past OR NOT secret.closed)
  AND NOT EXISTS {
    MATCH (who)-[lapse:FORGETS]->(secret)
    WHERE NOT lapse.stale AND before(lapse, now) AND (coalesce(knows.untold, false) OR overtakes(lapse, knows))
  }
RETURN secret.key AS secret, who.key AS who, knows.teller AS teller, knows.told AS told, knows.scene AS scene,
  coalesce(knows.untold, false) AS untold
ORDER BY told, who
