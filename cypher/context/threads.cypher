// Each thread's last turn. Threads belong to the telling, but a flashback has only those that had begun by then.
WITH $now AS now
MATCH (thread:Thread)
WHERE thread.story = $story
OPTIONAL MATCH (thread)-[turn:ADVANCES_IN]->()
WHERE turn.told < now.told AND (now.tense <> 'flashback' OR before(turn, now))
WITH thread, turn ORDER BY turn.told
WITH thread, collect({status: turn.status, told: turn.told, scene: turn.scene}) AS turns
RETURN thread.key AS key, thread.importance AS importance, thread.due AS due, last(turns) AS turn
ORDER BY key
