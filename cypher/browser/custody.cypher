// Chain of custody
WITH '' AS wanted // Put part of the object's name here. Left empty, it is the one that changes hands most.
MATCH (thing:Object)
WHERE thing.story = $story AND toLower(thing.name) CONTAINS toLower(wanted)
WITH thing, toLower(thing.name) = toLower(wanted) AS exact, COUNT { MATCH (thing)<-[:HOLDS|LOSES]-() } AS weight
ORDER BY exact DESC, weight DESC, thing.key LIMIT 1
MATCH (thing)-[fact:HOLDS|LOSES|USES|DESTROYED_IN|RESTORED_IN]-()
WHERE NOT fact.stale
MATCH (source:Source)
WHERE source.story = $story AND source.id = fact.owner
WITH source, fact ORDER BY fact.told
RETURN source.name AS scene, fact.says AS what, coalesce(fact.quote, '') AS passage
