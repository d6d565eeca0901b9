// Every entity, in the order in which the story declares them.
MATCH (entity:Entity)
WHERE entity.story = $story
OPTIONAL MATCH (entity)-[:INSIDE]->(around)
RETURN entity.key AS key, entity.kind AS kind, entity.name AS name, entity.aliases AS aliases,
  entity.description AS description, entity.scene AS scene, entity.file AS file, entity.line AS line,
  entity.told AS told, around.key AS inside, entity.importance AS importance, entity.due AS due,
  entity.closed AS closed, entity.reveal_in AS reveal_in, entity.at AS at, entity.earlier AS earlier,
  entity.timing AS timing, entity.backstory AS backstory, entity.want AS want, entity.conflict AS conflict,
  entity.arc AS arc, entity.voice AS voice
ORDER BY told, file, line, key
