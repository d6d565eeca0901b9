// Scenes with a fact whose quote has left the prose.
MATCH (subject:Entity)-[fact]->()
WHERE subject.story = $story AND fact.stale
RETURN DISTINCT fact.scene AS scene
