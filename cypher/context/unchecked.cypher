// Scenes whose facts are missing, older than their prose, or waiting for review.
MATCH (one:Scene)
WHERE one.story = $story AND (one.facts_file IS NULL OR one.edited OR one.held > 0)
RETURN one.key AS scene, one.facts_file IS NULL AS unread, one.edited AS edited, one.held AS held
ORDER BY one.told
