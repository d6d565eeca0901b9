// What an older export of this story left, and the story no longer has.
MATCH (node:StorygraphExport)
WHERE node.story = $story AND node.digest <> $digest
DETACH DELETE node;
