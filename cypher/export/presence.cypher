// Who is on stage in each scene, in the order in which they first act.
MATCH (who:Entity)-[act:ACTS_IN]->(scene:Scene)
WHERE who.story = $story AND shown(act)
RETURN scene.key AS scene, who.key AS who, min(act.told) AS told
ORDER BY told
