// A story's graph, written by `storygraph export cypher` for Neo4j 5 or later.
// Run it with `cypher-shell -f FILE`, or paste it into Browser. A second run replaces what the first one made.
CREATE CONSTRAINT StorygraphExport_id IF NOT EXISTS
FOR (node:StorygraphExport) REQUIRE node.id IS UNIQUE;

MATCH (start:StorygraphExport)-[edge]->()
WHERE start.story = $story AND edge.owner STARTS WITH $story
DELETE edge;
