// thread-overdue
// The first chapter past a thread's `due` begins, and the thread is still open at the manuscript's end.
// warning: “{thread}” was due by the end of chapter {due}, and is still open.
// remedy: Resolve or abandon the thread, or move its `due`.
MATCH (thread:Thread)
WHERE thread.story = $story AND thread.due IS NOT NULL
  AND (thread.scene IS NOT NULL OR thread.file = 'bible.yaml' OR EXISTS { MATCH (thread)-[:ADVANCES_IN]->() })
  AND NOT settled(thread)
WITH thread
MATCH (chapter:Chapter)
WHERE chapter.story = $story AND chapter.number > thread.due
WITH thread, min(chapter.number) AS number
MATCH (scene:Scene)
WHERE scene.story = $story AND scene.chapter = number
WITH thread, scene ORDER BY scene.told
WITH thread, head(collect({scene: scene.key, file: scene.file, line: 1, quote: null, told: scene.told,
  says: 'chapter ' + toString(scene.chapter) + ' begins'})) AS opening
OPTIONAL MATCH (thread)-[turn:ADVANCES_IN]->()
WHERE NOT turn.stale
WITH thread, opening, turn, 'its due is ' + toString(thread.due) AS says
RETURN opening.scene AS scene, thread.key AS cause, thread.name AS thread, thread.due AS due,
  [opening, CASE WHEN turn IS NULL THEN declaration(thread, says) ELSE cite(turn) END] AS evidence,
  [-coalesce(turn.told, 0)] AS rank

/* examples
- story: A question due by chapter 1 is open in chapter 3.
  entities: [{id: sale, kind: thread, name: Who buys the mill, due: 1}]
  scenes:
    - {id: notice, facts: [{fact: thread, what: sale, status: introduced}]}
    - {id: spring, chapter: 3}
    - {id: summer}
  reports: [spring]
- story: It is settled late.
  entities: [{id: sale, kind: thread, name: Who buys the mill, due: 1}]
  scenes: [{id: spring, chapter: 2}, {id: sold, chapter: 3, facts: [{fact: thread, what: sale, status: resolved}]}]
  reports: []
- story: It is settled, opened again, and left open.
  entities: [{id: sale, kind: thread, name: Who buys the mill, due: 1}]
  scenes:
    - {id: sold, facts: [{fact: thread, what: sale, status: resolved}]}
    - {id: void, facts: [{fact: thread, what: sale, status: introduced}]}
    - {id: spring, chapter: 2}
  reports: [spring]
*/
