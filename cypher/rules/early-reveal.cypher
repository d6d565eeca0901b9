// early-reveal
// The reader learns a secret before the chapter that its `reveal_in` gives.
// error: The reader learns “{secret}” here, but it is meant for chapter {chapter} or later.
// remedy: Take it out of the passage, or lower the secret's `reveal_in`.
MATCH (secret:Secret)-[reveal:REVEALED_IN]->(scene:Scene)
WHERE secret.story = $story AND shown(reveal) AND scene.chapter < secret.reveal_in
WITH secret, reveal, 'its reveal_in is ' + toString(secret.reveal_in) AS says
RETURN reveal.scene AS scene, secret.key AS cause, secret.name AS secret, secret.reveal_in AS chapter,
  [cite(reveal), declaration(secret, says)] AS evidence, [reveal.told] AS rank

/* examples
- story: A twist for chapter 3 comes out in chapter 2.
  entities: [{id: arson, reveal_in: 3}]
  scenes: [{id: slip, chapter: 2, facts: [revealed arson]}, {id: trial, chapter: 3, facts: [revealed arson]}]
  reports: [slip]
- story: One of the cast learns it early, and the reader does not.
  entities: [{id: arson, reveal_in: 3}]
  scenes: [{id: whisper, facts: [learns ada arson]}]
  reports: []
*/
