// timeline-paradox
// A date, an anchor, `precedes` or `causes` closes a contradiction, of any length. Or a scene is dated earlier than the
// line that it would continue, and someone in it has already acted on a later date.
// error circle: These cannot all be true: {chain}.
// error backwards: This scene is dated earlier than {1}, where {who} has already been.
// remedy: Correct a date or the order of two events, or mark the earlier scene with `flashback: true`.

// A contradiction may run through any number of scenes, so the projection finds it and stores its steps.
MATCH (paradox:Paradox)-[step:RESTS_ON]->()
WHERE paradox.story = $story AND paradox.about = 'time'
WITH paradox, step ORDER BY step.step
WITH paradox, collect(cite(step)) AS evidence
RETURN 'circle' AS variant, paradox.scene AS scene, paradox.cause AS cause, paradox.name AS chain, '' AS who,
  evidence, [0] AS rank
UNION ALL
MATCH (opener:Scene)
WHERE opener.story = $story AND opener.opens_line
// DISTINCT keeps Neo4j from pairing all of everyone's acts before it looks at the scene.
WITH DISTINCT opener
MATCH (who:Character)-[act:ACTS_IN]->(opener)
WHERE shown(act)
WITH DISTINCT opener, who, act
MATCH (who)-[other:ACTS_IN]->(later:Scene)
WHERE shown(other) AND later.tense = 'present' AND later.told < opener.told AND before(act, other)
RETURN 'backwards' AS variant, opener.key AS scene, 'when' AS cause, '' AS chain, who.name AS who,
  [cite(act), cite(other),
   {scene: opener.key, file: opener.facts_file, line: opener.when_line, quote: null, told: opener.told,
    says: 'it is set ' + opener.timing}] AS evidence,
  [1, act.told, -later.told, other.told] AS rank

/* examples
- story: The auction causes the thaw that came before it.
  scenes: [{id: one, facts: [happens thaw]}, {id: two, facts: [happens auction, causes auction thaw]}]
  reports: [two]
- story: Her ninth day is followed by her fourth.
  scenes: [{id: one, when: {day: 9}, facts: [acts ada]}, {id: two, when: {day: 4}, facts: [acts ada]}]
  reports: [two]
- story: The story goes back to the fourth day for someone else.
  scenes: [{id: one, when: {day: 9}, facts: [acts ada]}, {id: two, when: {day: 4}, facts: [acts bram]}]
  reports: []
*/
