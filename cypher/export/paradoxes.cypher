// Statements about time that cannot all be true.
MATCH (paradox:Paradox)
WHERE paradox.story = $story
RETURN paradox.scene AS scene, paradox.name AS says, paradox.key AS key
ORDER BY key
