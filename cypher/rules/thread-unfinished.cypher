// thread-unfinished
// story.toml says `finished = true`, and a major thread is neither resolved nor abandoned. It is reported at the last
// scene.
// warning: The book is finished, and “{thread}” is still open.
// remedy: Resolve the thread. If it is meant to stay open, record it as `abandoned`, or lower its `importance`.
MATCH (bible:Bible)
WHERE bible.story = $story AND bible.finished
MATCH (scene:Scene)
WHERE scene.story = $story
WITH scene ORDER BY scene.told DESC LIMIT 1
WITH scene.chapter AS chapter,
  {scene: scene.key, file: scene.file, line: 1, quote: null, told: scene.told, says: 'the last scene'} AS ending
MATCH (thread:Thread)
WHERE thread.story = $story AND thread.importance = 'major'
  AND (thread.scene IS NOT NULL OR thread.file = 'bible.yaml' OR EXISTS { MATCH (thread)-[:ADVANCES_IN]->() })
  AND NOT settled(thread)
  // That is thread-overdue's finding.
  AND NOT coalesce(thread.due < chapter, false)
OPTIONAL MATCH (thread)-[turn:ADVANCES_IN]->()
WHERE NOT turn.stale
WITH ending, thread, turn, 'it is a major thread' AS says
ORDER BY turn.told
WITH ending, thread.key AS cause, thread.name AS thread,
  collect(CASE WHEN turn IS NULL THEN declaration(thread, says) ELSE cite(turn) END) AS turns
RETURN ending.scene AS scene, cause, thread,
  CASE size(turns) WHEN 1 THEN [ending, turns[0]] ELSE [ending, last(turns), turns[0]] END AS evidence

/* examples
- story: The book ends, and nobody has bought the mill.
  settings: finished = true
  entities: [{id: sale, kind: thread, name: Who buys the mill}]
  scenes:
    - {id: notice, facts: [{fact: thread, what: sale, status: introduced}]}
    - {id: bids, facts: [{fact: thread, what: sale, status: developed}]}
    - {id: last}
  reports: [last]
- story: The book is still being written.
  entities: [{id: sale, kind: thread, name: Who buys the mill}]
  scenes: [{id: notice, facts: [{fact: thread, what: sale, status: introduced}]}]
  reports: []
- story: One thread is resolved, and the other is minor.
  settings: finished = true
  entities:
    - {id: sale, kind: thread, name: Who buys the mill}
    - {id: cat, kind: thread, name: Where the cat went, importance: minor}
  scenes: [{id: sold, facts: [{fact: thread, what: sale, status: resolved}]}]
  reports: []
*/
