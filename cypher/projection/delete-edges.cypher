// An edge's owner is the node whose file states it. That is often neither of its ends, and it holds the story's scope.
MATCH ()-[edge]->()
WHERE edge.owner IN $rows
DELETE edge
