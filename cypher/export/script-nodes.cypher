UNWIND $rows AS row
MERGE (node:StorygraphExport {id: row[0]})
SET node:<labels>
SET node += $properties;
