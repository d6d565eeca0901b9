// The scenes told so far, and which of them have certainly happened by now.
WITH $now AS now
MATCH (scene:Scene)-[:IN_CHAPTER]->(chapter:Chapter)
WHERE scene.story = $story AND scene.told < now.told
OPTIONAL MATCH (scene)-[:SET_IN]->(place:Place)
RETURN scene.key AS key, scene.told AS told, scene.summary AS summary, scene.tense AS tense, scene.mode AS mode,
  scene.timing AS timing, place.name AS place, before(scene, now) AS happened,
  chapter.number AS chapter, chapter.name AS chapter_name, chapter.summary AS chapter_summary, chapter.arc AS arc
ORDER BY told
