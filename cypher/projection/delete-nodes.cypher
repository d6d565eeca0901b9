UNWIND $rows AS gone
MATCH (node:<label> {id: gone})
DETACH DELETE node
