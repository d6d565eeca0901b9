// Whatever claims to be a node of this story, by either sign.
MATCH (node:<labels>)
WHERE node.story = $story OR node.id STARTS WITH $story + ':'
RETURN elementId(node) AS element, labels(node) AS labels, properties(node) AS properties
