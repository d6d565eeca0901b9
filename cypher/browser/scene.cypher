// One scene
WITH '' AS wanted // Put the scene's number or id here, such as '1.2'. Left empty, it is the last.
MATCH (scene:Scene)
WHERE scene.story = $story AND (wanted IN ['', scene.key] OR scene.name STARTS WITH wanted + ' ')
WITH scene ORDER BY scene.told DESC LIMIT 1
OPTIONAL MATCH (scene)-[fact]-(other:Entity)
WHERE NOT coalesce(fact.stale, false)
RETURN scene, fact, other
