UNWIND $rows AS row
MERGE (node:StorygraphExport {id: row.id})
SET node:<labels>
SET node += row.properties;
