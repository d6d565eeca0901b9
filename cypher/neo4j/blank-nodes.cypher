// With a digest that matches nothing, each of these is written again with the edges that it owns.
MATCH (node)
WHERE elementId(node) IN $elements
SET node = {id: node.id, story: $story, digest: ''}
