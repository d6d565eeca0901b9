// What is stored of one label, to compare with what the files come to.
MATCH (node:<label>)
WHERE node.story = $story
RETURN node.id AS id, node.digest AS digest
