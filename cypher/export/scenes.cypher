// Every scene in telling order, with its chapter, its place and its point of view.
MATCH (scene:Scene)-[:IN_CHAPTER]->(chapter:Chapter)
WHERE scene.story = $story
OPTIONAL MATCH (scene)-[:SET_IN]->(place)
OPTIONAL MATCH (scene)-[:SEEN_BY]->(pov)
RETURN scene.key AS key, scene.file AS file, scene.told AS told, scene.at AS at, scene.earlier AS earlier,
  scene.chapter AS chapter, chapter.name AS chapter_name, scene.summary AS summary, scene.mode AS mode,
  scene.tense AS tense, scene.opens_line AS opens_line, scene.timing AS timing, scene.day AS day, scene.date AS date,
  scene.facts_file IS NULL AS unread, scene.edited AS edited, scene.held AS held, place.key AS place, pov.key AS pov
ORDER BY told, key
