// Findings, drawn
WITH '' AS wanted // Put part of a rule's name here, such as 'dead'. Left empty, it is every rule.
<findings>
UNWIND finding.evidence AS cited
WITH DISTINCT coalesce(cited.scene, 'bible') AS key, cited.told AS told, cited.says AS says
MATCH (source:Source)
WHERE source.story = $story AND source.key = key
OPTIONAL MATCH (source)-[fact]-(subject)
WHERE fact.told = told AND fact.says = says
// A fact between two entities does not touch its scene, so it is reached through whoever acts there.
OPTIONAL MATCH (source)<-[acts:ACTS_IN]-(who:Entity)-[deed]->(other:Entity)
WHERE deed.told = told AND deed.says = says
RETURN source, fact, subject, acts, who, deed, other
