// Neo4j plans a query afresh whenever a name in it first comes into use, and planning all the rules takes seconds.
UNWIND $names AS name
CALL db.create<kind>(name)
FINISH
