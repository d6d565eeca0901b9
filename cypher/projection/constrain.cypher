// An id begins with its story's scope, so one constraint serves every story in a store.
CREATE CONSTRAINT <label>_<property> IF NOT EXISTS
FOR (node:<label>) REQUIRE node.<property> IS UNIQUE
