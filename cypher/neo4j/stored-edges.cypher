// Every edge that leaves one of these nodes, and every edge that comes to one from outside the story.
MATCH (start)-[edge]->(finish)
WHERE elementId(start) IN $elements
RETURN elementId(edge) AS element, type(edge) AS type, properties(edge) AS properties,
  elementId(start) AS start, elementId(finish) AS finish
UNION ALL
MATCH (start)-[edge]->(finish)
WHERE elementId(finish) IN $elements AND NOT coalesce(start.id STARTS WITH $story + ':' AND start:<labels>, false)
RETURN elementId(edge) AS element, type(edge) AS type, properties(edge) AS properties,
  elementId(start) AS start, elementId(finish) AS finish
