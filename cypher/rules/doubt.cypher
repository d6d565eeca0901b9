// doubt
// A scene's reader noticed something that no fact can say, and the passage is still there.
// warning: {note}
// remedy: Change the passage, or delete the doubt from the scene's facts file.
MATCH (scene:Scene)-[doubt:DOUBTS]->(against:Source)
WHERE scene.story = $story
RETURN scene.key AS scene, doubt.quote AS cause,
  CASE doubt.says WHEN '' THEN 'Its reader doubted this passage.' ELSE doubt.says END
    + CASE WHEN against.id = scene.id THEN '' ELSE ' (See ' + against.name + '.)' END AS note,
  [cite(doubt)] AS evidence
