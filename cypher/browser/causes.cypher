// Causes of an event
WITH '' AS wanted // Put part of the event's name here. Left empty, it is the one with most causes.
MATCH (event:Event)
WHERE event.story = $story AND toLower(event.name) CONTAINS toLower(wanted)
WITH event, toLower(event.name) = toLower(wanted) AS exact, COUNT { MATCH (event)<-[:CAUSES*1..3]-() } AS weight
ORDER BY exact DESC, weight DESC, event.key LIMIT 1
OPTIONAL MATCH (event)<-[:CAUSES*1..8]-(cause:Event)
WITH event, collect(DISTINCT cause.id) + [event.id] AS chain
UNWIND chain AS link
MATCH (effect:Event {id: link})
OPTIONAL MATCH (cause:Event)-[causes:CAUSES]->(effect)
OPTIONAL MATCH (effect)-[happens:HAPPENS_IN]->(scene:Scene)
RETURN cause, causes, effect, happens, scene
