MERGE (story:Story {id: $story})
SET story += {story: $story, name: $name, files: $files, program: $program}
