// Everything that anyone has had by now, and whether they still have it. To lose a thing is to have had it.
WITH $now AS now
MATCH (who:Entity)-[hold:HOLDS|LOSES]->(thing:Entity)
WHERE who.story = $story AND NOT hold.stale AND before(hold, now)
RETURN who.key AS who, thing.key AS thing, hold.told AS told,
  hold.verb <> 'loses' AND NOT EXISTS {
    MATCH (thing)<-[ending:HOLDS|LOSES]-(other)
    WHERE NOT ending.stale AND before(ending, now) AND overtakes(ending, hold)
      AND CASE ending.verb WHEN 'loses' THEN other.key = who.key ELSE other.key <> who.key AND NOT ending.shared END
  } AS held
ORDER BY told DESC
