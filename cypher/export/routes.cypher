// The least travel time between places.
MATCH (one:Place)-[route:ROUTE]->(other:Place)
WHERE one.story = $story
RETURN one.key AS one, other.key AS other, route.hours AS hours, route.line AS line
ORDER BY line, one, other, hours
