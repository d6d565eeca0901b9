// Findings, drawn
WITH '' AS wanted // Put part of a rule's name here, such as 'dead'. Left empty, it is every rule.
// `storygraph browse` posts each passage: the rule, the scene, the fact's `told` and its `says`.
MATCH (story:Story)
WHERE story.story = $story AND story.findings_of = story.files
UNWIND story.cited AS cited
WITH wanted, split(cited, '\n') AS lines
WHERE lines[0] CONTAINS wanted
WITH DISTINCT lines[1] AS key, toInteger(lines[2]) AS told, lines[3] AS says
MATCH (source:Source)
WHERE source.story = $story AND source.key = key
OPTIONAL MATCH (source)-[fact]-(subject)
WHERE fact.told = told AND fact.says = says
// A fact between two entities does not touch its scene, so it is reached through whoever acts there.
OPTIONAL MATCH (source)<-[acts:ACTS_IN]-(who:Entity)-[deed]->(other:Entity)
WHERE deed.told = told AND deed.says = says
RETURN source, fact, subject, acts, who, deed, other
