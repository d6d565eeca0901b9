UNWIND $rows AS row
MATCH (start:StorygraphExport {id: row[0]})
MATCH (finish:StorygraphExport {id: row[1]})
CREATE (start)-[edge:<type>]->(finish)
SET edge += $properties;
