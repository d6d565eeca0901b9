// Removes one story's graph, a part at a time.
MATCH (node:<labels>)
WHERE node.story = $story
WITH node LIMIT 2000
DETACH DELETE node
RETURN count(*) AS removed
