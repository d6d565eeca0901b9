// Path of a motif
WITH '' AS wanted // Put part of the motif's name here. Left empty, it is the one that recurs most.
MATCH (motif:Motif)
WHERE motif.story = $story AND toLower(motif.name) CONTAINS toLower(wanted)
WITH motif, toLower(motif.name) = toLower(wanted) AS exact, COUNT { MATCH (motif)-[:RECURS_IN]->() } AS weight
ORDER BY exact DESC, weight DESC, motif.key LIMIT 1
OPTIONAL MATCH (motif)-[recurs:RECURS_IN]->(scene:Scene)
WHERE NOT recurs.stale
OPTIONAL MATCH (scene)-[part:IN_CHAPTER]->(chapter:Chapter)
WITH motif, recurs, scene, part, chapter ORDER BY recurs.told
RETURN motif, recurs, scene, part, chapter
