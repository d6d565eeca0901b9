// Every entity, and the file that first declares it.
MATCH (entity:Entity)
WHERE entity.story = $story
OPTIONAL MATCH (entity)-[:INSIDE]->(around:Place)
RETURN entity.key AS key, entity.kind AS kind, entity.name AS name, entity.aliases AS aliases,
  entity.description AS description, entity.scene AS scene, entity.file AS file, around.name AS inside
ORDER BY key
