// For Browser's saved queries. Neo4j would take minutes to plan all of the rules as one query.
MATCH (story:Story {id: $story})
SET story.findings = $findings, story.cited = $cited, story.findings_of = story.files
