// doubt
// A scene's reader noticed something that no fact can say, and the passage is still there.
// warning: {note}
// remedy: Change the passage, or delete the doubt from the scene's facts file.
MATCH (scene:Scene)-[doubt:DOUBTS]->(other:Source)
WHERE scene.story = $story
RETURN scene.key AS scene, doubt.quote AS cause,
  CASE doubt.says WHEN '' THEN 'Its reader doubted this passage.' ELSE doubt.says END
    + CASE WHEN other.id = scene.id THEN '' ELSE ' (See ' + other.name + '.)' END AS note,
  [cite(doubt)] AS evidence,
  // The checker ranks a doubt by these, and looks in the other scene for the passage that it is against.
  doubt.says AS remark, CASE WHEN other.id = scene.id THEN null ELSE other.key END AS against,
  doubt.contradicts AS contradicts, other.key AS against_key, other.file AS against_file, other.told AS against_told

/* examples
- story: Ada has never seen the loft, though she slept in it a scene ago.
  scenes:
    - {id: night, prose: "Ada slept in the loft.\n"}
    - id: morning
      prose: "She had never seen the loft.\n"
      doubts: [{quote: She had never seen the loft., against: night, note: Ada slept there.}]
  reports: [morning]
- story: The doubted sentence has since been rewritten.
  scenes:
    - {id: night, prose: "Ada slept in the loft.\n"}
    - id: morning
      prose: "She knew the loft well.\n"
      doubts: [{quote: She had never seen the loft., against: night, note: Ada slept there.}]
  reports: []
*/
