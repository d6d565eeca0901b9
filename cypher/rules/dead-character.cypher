// dead-character
// Someone acts, moves, uses something, acts on a secret or dies after dying, and cannot have revived in between.
// error: {who} {does} here, but {died} {1}.
// remedy: Mark the scene as a flashback, record a `revives` fact, or change one of the passages.
MATCH (who:Entity)-[death:DIES_IN]->(:Source)
WHERE who.story = $story AND NOT death.stale
WITH who, death
MATCH (who)-[act:ACTS_IN|MOVES_TO|USES|ACTS_ON|DIES_IN|ENTERS|LEAVES|MEETS]->()
WHERE shown(act) AND before(death, act)
  // A revival excuses the act unless it certainly comes later, or another death certainly undoes it.
  AND NOT EXISTS {
    MATCH (who)-[revival:REVIVES_IN]->()
    WHERE NOT before(act, revival) AND NOT EXISTS {
      MATCH (who)-[again:DIES_IN]->()
      WHERE undoes(again, revival, act)
    }
  }
  // Quote the death that stands, not one that was undone.
  AND NOT EXISTS {
    MATCH (who)-[undone:REVIVES_IN]->()
    WHERE before(death, undone) AND before(undone, act)
  }
RETURN act.scene AS scene, who.key AS cause, who.name AS who,
  CASE act.verb WHEN 'dies' THEN 'dies' WHEN 'moves' THEN 'travels' ELSE 'acts' END AS does,
  CASE WHEN death.past THEN 'is already dead in' ELSE 'died in' END AS died,
  [cite(act), cite(death)] AS evidence,
  [act.told, CASE WHEN death.past THEN 1 ELSE 0 END, death.told] AS rank

/* examples
- story: A drowned man speaks at supper.
  scenes: [{id: flood, facts: [dies cole]}, {id: supper, facts: [acts cole]}]
  reports: [supper]
- story: He speaks in a flashback.
  scenes: [{id: flood, facts: [dies cole]}, {id: youth, when: {flashback: true}, facts: [acts cole]}]
  reports: []
- story: He was only said to have drowned.
  scenes: [{id: flood, facts: [{fact: dies, who: cole, mode: claimed}]}, {id: supper, facts: [acts cole]}]
  reports: []
*/
