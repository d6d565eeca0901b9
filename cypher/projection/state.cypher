// Which files the graph was last projected from, and by which program.
MATCH (story:Story)
WHERE story.story = $story
RETURN story.files AS files, story.program AS program
