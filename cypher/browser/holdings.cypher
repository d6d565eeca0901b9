// Who has what
WITH null AS chapter // Put a chapter's number here. null is the story so far.
WITH (coalesce(chapter, 99999) + 1) * 100000000 AS cutoff
MATCH (who:Entity)-[hold:HOLDS]->(thing:Entity)
WHERE who.story = $story AND hold.told < cutoff AND NOT hold.stale
  AND NOT EXISTS {
    MATCH (other:Entity)-[ending:HOLDS|LOSES]->(thing)
    WHERE ending.told < cutoff AND NOT ending.stale AND overtakes(ending, hold)
      AND CASE ending.verb WHEN 'loses' THEN other.key = who.key ELSE other.key = who.key OR NOT ending.shared END
  }
  AND NOT EXISTS {
    MATCH (thing)-[ruin:DESTROYED_IN]->()
    WHERE ruin.told < cutoff AND NOT ruin.stale AND overtakes(ruin, hold) AND NOT EXISTS {
      MATCH (thing)-[repair:RESTORED_IN]->()
      WHERE repair.told < cutoff AND overtakes(repair, ruin)
    }
  }
RETURN who, hold, thing
