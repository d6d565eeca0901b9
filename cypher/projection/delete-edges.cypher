// An edge's owner is the node whose file states it. That is often neither of its ends.
MATCH (start:<family>)-[edge]->()
WHERE start.story = $story AND edge.owner IN $rows
DELETE edge
