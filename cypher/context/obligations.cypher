// Each word that the scenes told so far have on something owed.
WITH $now AS now
MATCH (scene:Scene)-[note:OWES]->()
WHERE scene.story = $story AND scene.told < now.told
RETURN note.obligation AS key, note.kind AS kind, note.status AS status, note.about AS about, note.says AS says,
  note.scene AS scene, note.told AS told, note.quote AS quote
ORDER BY told
