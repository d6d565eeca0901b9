// Cast and relations
WITH null AS chapter // Put a chapter's number here. null is the story so far.
WITH (coalesce(chapter, 99999) + 1) * 100000000 AS cutoff
MATCH (who:Entity)
WHERE who.story = $story AND who.kind IN ['character', 'group'] AND who.told < cutoff
OPTIONAL MATCH (who)-[tie:RELATES_TO]->(other:Entity)
WHERE tie.told < cutoff AND NOT tie.stale AND NOT tie.ends AND NOT EXISTS {
  MATCH (who)-[ending:RELATES_TO]-(other)
  WHERE ending.told < cutoff AND NOT ending.stale AND ending.ends
    AND toLower(ending.relation) = toLower(tie.relation) AND overtakes(ending, tie)
}
WITH cutoff, who, other, tie ORDER BY tie.told
WITH cutoff, who, other, toLower(tie.relation) AS relation, last(collect(tie)) AS tie
OPTIONAL MATCH (who)-[death:DIES_IN]->(scene:Source)
WHERE death.told < cutoff AND NOT death.stale AND NOT EXISTS {
  MATCH (who)-[revival:REVIVES_IN]->()
  WHERE revival.told < cutoff AND overtakes(revival, death)
}
RETURN who, tie, other, death, scene
