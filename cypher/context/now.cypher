// A scene's place on both clocks. The other queries here take it as $now.
MATCH (scene:Scene)
WHERE scene.story = $story AND scene.key = $scene
RETURN scene.at AS at, scene.earlier AS earlier, scene.told AS told, scene.chapter AS chapter, scene.tense AS tense,
  scene.timing AS timing
