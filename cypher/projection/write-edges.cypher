UNWIND $rows AS row
MATCH (start:<start> {id: row.start})
MATCH (finish:<finish> {id: row.finish})
CREATE (start)-[edge:<type>]->(finish)
SET edge += row.properties
