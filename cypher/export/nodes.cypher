// Every node of one label, with all that it holds.
MATCH (node:<label>)
WHERE node.story = $story
RETURN node.id AS id, properties(node) AS properties
