UNWIND $rows AS row
MATCH (start:StorygraphExport {id: row.start})
MATCH (finish:StorygraphExport {id: row.finish})
CREATE (start)-[edge:<type>]->(finish)
SET edge += row.properties;
