// object-destroyed
// Someone uses or gets what was destroyed, and cannot have been restored in between.
// error: {who} {does} {thing} here, but it was destroyed by the end of {1}.
// remedy: Mark the scene as a flashback, record a `restored` fact, or give the second thing an id of its own.
MATCH (thing:Entity)-[ruin:DESTROYED_IN]->()
WHERE thing.story = $story AND NOT ruin.stale
WITH thing, ruin
MATCH (thing)<-[act:USES|HOLDS]-(who)
WHERE shown(act) AND before(ruin, act)
  AND NOT EXISTS {
    MATCH (thing)-[repair:RESTORED_IN]->()
    WHERE NOT before(act, repair) AND NOT EXISTS {
      MATCH (thing)-[again:DESTROYED_IN]->()
      WHERE undoes(again, repair, act)
    }
  }
  // Quote the ruin that stands, not one that was repaired.
  AND NOT EXISTS {
    MATCH (thing)-[undone:RESTORED_IN]->()
    WHERE before(ruin, undone) AND before(undone, act)
  }
RETURN act.scene AS scene, thing.key AS cause, who.name AS who, thing.name AS thing, act.verb AS does,
  [cite(act), cite(ruin)] AS evidence,
  [act.told, CASE WHEN ruin.past THEN 1 ELSE 0 END, ruin.told] AS rank

/* examples
- story: A ledger is burnt, and later read.
  scenes: [{id: fire, facts: [destroyed ledger]}, {id: audit, facts: [gets ada ledger, uses ada ledger]}]
  reports: [audit]
- story: It is pieced together first.
  scenes: [{id: fire, facts: [destroyed ledger]}, {id: audit, facts: [restored ledger, uses ada ledger]}]
  reports: []
- story: It is read in a flashback.
  scenes: [{id: fire, facts: [destroyed ledger]}, {id: youth, when: {flashback: true}, facts: [uses ada ledger]}]
  reports: []
*/
