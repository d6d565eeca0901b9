// Open threads
WITH null AS chapter // Put a chapter's number here. null is the story so far.
WITH (coalesce(chapter, 99999) + 1) * 100000000 AS cutoff
MATCH (thread:Thread)-[turn:ADVANCES_IN]->(source:Source)
WHERE thread.story = $story AND turn.told < cutoff
WITH thread, turn, source ORDER BY turn.told
WITH thread, collect({status: turn.status, told: turn.told, scene: source.name, quote: turn.quote}) AS turns
WITH thread, head(turns) AS opening, last(turns) AS latest
WHERE NOT latest.status IN ['resolved', 'abandoned']
WITH thread, opening, latest ORDER BY latest.told, thread.key
RETURN thread.name AS thread, thread.importance AS importance, coalesce('chapter ' + toString(thread.due), '') AS due,
  opening.scene AS opened, latest.scene AS last_touched, coalesce(latest.quote, '') AS passage
