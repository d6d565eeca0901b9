// Setting a property takes the node's lock until the transaction ends, so one command at a time writes a story.
MERGE (story:Story {id: $story})
SET story.story = $story
