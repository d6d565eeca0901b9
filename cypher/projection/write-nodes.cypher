UNWIND $rows AS row
MERGE (node:<label> {id: row.id})
SET node:<family>
SET node += row.properties
