// The least travel times.
MATCH (one:Place)-[route:ROUTE]->(other:Place)
WHERE one.story = $story
RETURN one.key AS one, other.key AS other, route.hours AS hours, route.scene AS scene
ORDER BY one, other
