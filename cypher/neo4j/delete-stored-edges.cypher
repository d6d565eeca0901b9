MATCH ()-[edge]->()
WHERE elementId(edge) IN $elements
DELETE edge
