// Where each object was left, unless it has been moved since.
WITH $now AS now
MATCH (thing:Object)-[left:PUT_IN]->(spot:Entity)
WHERE thing.story = $story AND NOT left.stale AND before(left, now)
  AND NOT EXISTS { MATCH (thing)<-[touch:HOLDS|USES]-() WHERE before(touch, now) AND overtakes(touch, left) }
  AND NOT EXISTS {
    MATCH (thing)-[touch:PUT_IN|FOUND_IN|MOVES_TO]->(other)
    WHERE other.key <> spot.key AND before(touch, now) AND overtakes(touch, left)
  }
RETURN thing.key AS thing, spot.key AS spot, left.scene AS scene, left.quote AS quote, left.told AS told
ORDER BY told
