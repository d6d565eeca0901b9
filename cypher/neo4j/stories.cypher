// Every story in the database.
MATCH (story:Story)
WHERE story.files IS NOT NULL AND story.program IS NOT NULL
RETURN story.story AS scope, story.name AS title, story.story = $story AS this_one,
  COUNT { MATCH (scene:Scene) WHERE scene.story = story.story } AS scenes
ORDER BY title, scope
