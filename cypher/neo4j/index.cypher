CREATE INDEX <label>_<property>_index IF NOT EXISTS
FOR (node:<label>) ON (node.<property>)
