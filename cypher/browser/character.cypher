// Facts about a character
WITH '' AS wanted // Put part of the character's name here. Left empty, it is the one most described.
MATCH (who:Character)
WHERE who.story = $story AND toLower(who.name) CONTAINS toLower(wanted)
WITH who, toLower(who.name) = toLower(wanted) AS exact, COUNT { MATCH (who)-[:DESCRIBED_IN|CLAIMED_IN]->() } AS weight
ORDER BY exact DESC, weight DESC, who.key LIMIT 1
MATCH (who)-[fact:DESCRIBED_IN|RELATES_TO|DIES_IN|REVIVES_IN|CLAIMED_IN|IMAGINED_IN]-()
WHERE NOT fact.stale
MATCH (source:Source)
WHERE source.story = $story AND source.id = fact.owner
WITH source, fact ORDER BY fact.told
RETURN source.name AS scene, fact.says AS what,
  CASE type(fact)
    WHEN 'CLAIMED_IN' THEN coalesce('claimed by ' + fact.speaker, 'claimed')
    WHEN 'IMAGINED_IN' THEN 'imagined'
    ELSE 'true'
  END AS standing,
  coalesce(fact.quote, '') AS passage
