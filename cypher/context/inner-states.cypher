// What the scenes told so far show within $keys, and what they refuse. With no keys, it is everyone.
WITH $now AS now
MATCH (scene:Scene)-[note:SHOWS_WITHIN|SHOWS_REFUSAL]->(who:Entity)
WHERE scene.story = $story AND scene.told < now.told AND (size($keys) = 0 OR who.key IN $keys)
RETURN who.key AS who, who.name AS name, note.scene AS scene, note.told AS told, note.quote AS quote,
  note.emotion AS emotion, note.want AS want, note.contradiction AS contradiction, note.arc AS arc, note.turn AS turn,
  CASE WHEN type(note) = 'SHOWS_REFUSAL' THEN note.says END AS refusal
ORDER BY told
