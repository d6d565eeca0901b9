// The story's title.
MATCH (story:Story)
WHERE story.story = $story
RETURN story.name AS name
