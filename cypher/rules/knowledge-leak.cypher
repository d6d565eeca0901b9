// knowledge-leak
// Someone acts on a secret or tells it, though they are outside its `known_by` or forgot it, and cannot have learnt it
// since. It is only a warning if they were merely shown not to know, since people are told things off the page.
// error untold: {who} {does} “{secret}” here, but has had no way to learn it.
// error too-soon: {who} {does} “{secret}” here, but does not learn it until {1}.
// error brief: {who} {does} “{secret}” here, but this is either before they learn it in {1} or after they forget it.
// error forgot: {who} {does} “{secret}” here, but forgot it in {1}.
// warning unaware: {who} {does} “{secret}” here, but did not know it in {1}, and has not been told since.
// remedy: Record where they learn it, with `past: true` if that was off the page, or change the passage.
MATCH (who:Entity)-[act:ACTS_ON|TELLS]->(secret:Secret)
WHERE secret.story = $story AND secret.closed AND shown(act)
  // Backstory in which they acted on it shows that they knew.
  AND NOT EXISTS {
    MATCH (who)-[knew:KNOWS|ACTS_ON|TELLS]->(secret)
    WHERE (type(knew) = 'KNOWS' OR knew.past) AND NOT before(act, knew)
      AND NOT EXISTS { MATCH (who)-[again:FORGETS]->(secret) WHERE undoes(again, knew, act) }
  }
  // A group and those tied to it may share what they know.
  AND NOT EXISTS {
    MATCH (who)-[:RELATES_TO]-(other:Entity)-[shared:KNOWS]->(secret)
    WHERE (who.kind = 'group' OR other.kind = 'group') AND NOT before(act, shared)
  }
WITH who, act, secret
OPTIONAL MATCH (who)-[later:KNOWS]->(secret)
WITH who, act, secret, later,
  {scene: secret.scene, file: secret.file, line: secret.line, quote: null, told: secret.told,
   says: who.name + ' is not in its known_by'} AS declared
RETURN CASE WHEN later IS NULL THEN 'untold' WHEN before(act, later) THEN 'too-soon' ELSE 'brief' END AS variant,
  act.scene AS scene, who.key + ' ' + secret.key AS cause, who.name AS who, secret.name AS secret,
  CASE act.verb WHEN 'learns' THEN 'passes on' ELSE 'acts on' END AS does,
  CASE WHEN later IS NULL THEN [cite(act), declared] ELSE [cite(act), cite(later), declared] END AS evidence,
  [act.told, CASE WHEN before(act, later) THEN 2 ELSE 1 END, coalesce(later.told, 0)] AS rank
UNION ALL
MATCH (who:Entity)-[lapse:FORGETS|UNAWARE_OF]->(secret:Secret)
WHERE secret.story = $story AND NOT lapse.stale
WITH who, lapse, secret
MATCH (who)-[act:ACTS_ON|TELLS]->(secret)
WHERE shown(act) AND before(lapse, act)
  // Learning excuses the act unless it certainly comes later, or another lapse certainly follows it.
  AND NOT EXISTS {
    MATCH (who)-[learnt:KNOWS]->(secret)
    WHERE NOT learnt.untold AND NOT before(act, learnt) AND NOT EXISTS {
      MATCH (who)-[again:FORGETS|UNAWARE_OF]->(secret)
      WHERE (again.verb = 'forgets' OR lapse.verb = 'unaware') AND undoes(again, learnt, act)
    }
  }
  // Quote the lapse that stands, not one that was mended.
  AND NOT EXISTS {
    MATCH (who)-[mended:KNOWS]->(secret)
    WHERE before(lapse, mended) AND before(mended, act)
  }
RETURN CASE lapse.verb WHEN 'forgets' THEN 'forgot' ELSE 'unaware' END AS variant,
  act.scene AS scene, who.key + ' ' + secret.key AS cause, who.name AS who, secret.name AS secret,
  CASE act.verb WHEN 'learns' THEN 'passes on' ELSE 'acts on' END AS does,
  [cite(act), cite(lapse)] AS evidence,
  [act.told, 0, -lapse.told] AS rank

/* examples
- story: She accuses him of what she is told only later.
  scenes: [{id: charge, facts: [acts_on ada arson]}, {id: confession, facts: [learns ada arson]}]
  reports: [charge]
- story: A later flashback shows how she knew.
  scenes: [{id: charge, facts: [acts_on ada arson]}, {id: keyhole, when: {flashback: true}, facts: [learns ada arson]}]
  reports: []
- story: Nobody has said who knows the secret.
  scenes: [{id: gossip, facts: [acts_on ada rumour]}]
  reports: []
- story: She knows it only within one scene, and acts on it in a flashback.
  scenes:
    - {id: trance, facts: [learns ada arson, forgets ada arson]}
    - {id: charge, when: {flashback: true}, facts: [acts_on ada arson]}
  reports: [charge]
*/
