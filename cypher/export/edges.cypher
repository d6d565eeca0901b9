// Every edge that leaves a node of one label. One that somebody added in Neo4j has no owner in this story.
MATCH (start:<label>)-[edge]->(finish)
WHERE start.story = $story AND finish.story = $story AND edge.owner STARTS WITH $story
RETURN type(edge) AS edge, start.id AS start, finish.id AS finish, properties(edge) AS properties
