// Scenes whose facts are missing, older than their prose, or waiting for review.
MATCH (scene:Scene)
WHERE scene.story = $story AND (scene.facts_file IS NULL OR scene.edited OR scene.held > 0)
RETURN scene.key AS scene, scene.facts_file IS NULL AS unread, scene.edited AS edited, scene.held AS held
ORDER BY scene.told
