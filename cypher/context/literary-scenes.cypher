// What each scene told so far does for the book, and where it leaves a first-time reader.
WITH $now AS now
MATCH (scene:Scene)
WHERE scene.story = $story AND scene.told < now.told AND coalesce(
  scene.function, scene.enables, scene.understands, scene.expects, scene.wonders, scene.surprise) IS NOT NULL
RETURN scene.key AS scene, scene.told AS told, scene.function AS `function`, scene.enables AS enables,
  scene.understands AS understands, scene.expects AS expects, scene.wonders AS wonders, scene.surprise AS surprise
ORDER BY told
