// The types of edge that the story has.
MATCH (start:Entity)-[edge]->()
WHERE start.story = $story
RETURN DISTINCT type(edge) AS type
UNION
MATCH (start:Scene)-[edge]->()
WHERE start.story = $story
RETURN DISTINCT type(edge) AS type
UNION
MATCH (start:Paradox)-[edge]->()
WHERE start.story = $story
RETURN DISTINCT type(edge) AS type
