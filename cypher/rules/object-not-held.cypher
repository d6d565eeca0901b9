// object-not-held
// Someone uses what they lost or another got, and cannot have got it since.
// warning lost: {who} uses {thing} here, but lost it in {1}.
// warning taken: {who} uses {thing} here, but {holder} has had it since {1}.
// remedy: Record where they get it back, with `past: true` if that was off the page, or mark the hold as `shared`.
MATCH (who:Entity)-[act:USES]->(thing:Entity)
WHERE who.story = $story AND shown(act)
WITH who, act, thing
MATCH (thing)<-[ending:HOLDS|LOSES]-(holder)
WHERE NOT ending.stale AND before(ending, act)
  AND CASE ending.verb WHEN 'loses' THEN holder.key = who.key ELSE holder.key <> who.key AND NOT ending.shared END
  AND NOT EXISTS {
    MATCH (who)-[got:HOLDS]->(thing)
    WHERE NOT before(act, got) AND NOT EXISTS {
      MATCH (thing)<-[again:HOLDS|LOSES]-(next)
      WHERE CASE again.verb WHEN 'loses' THEN next.key = who.key ELSE next.key <> who.key AND NOT again.shared END
        AND undoes(again, got, act)
    }
  }
  // What a place or a box holds is there for anyone, and a group's members use what it has.
  AND (holder.key = who.key OR holder.kind IN ['character', 'group'])
  AND NOT EXISTS { MATCH (who)-[:RELATES_TO]-(holder) WHERE who.kind = 'group' OR holder.kind = 'group' }
  // Prose seldom says that one body of people serves another.
  AND (holder.key = who.key OR holder.kind <> 'group' OR who.kind <> 'group')
  // That is object-destroyed's finding.
  AND NOT EXISTS {
    MATCH (thing)-[ruin:DESTROYED_IN]->()
    WHERE NOT ruin.stale AND before(ruin, act)
      AND NOT EXISTS { MATCH (thing)-[repair:RESTORED_IN]->() WHERE NOT before(act, repair) }
  }
RETURN CASE ending.verb WHEN 'loses' THEN 'lost' ELSE 'taken' END AS variant,
  act.scene AS scene, who.key + ' ' + thing.key AS cause, who.name AS who, thing.name AS thing, holder.name AS holder,
  [cite(act), cite(ending)] AS evidence, [act.told, -ending.told] AS rank

/* examples
- story: She reads the ledger that she gave away.
  bible: [gets ada ledger]
  scenes: [{id: gift, facts: [gets bram ledger]}, {id: audit, facts: [uses ada ledger]}]
  reports: [audit]
- story: She reads the ledger that she dropped in the race.
  scenes: [{id: slip, facts: [gets ada ledger, loses ada ledger]}, {id: audit, facts: [uses ada ledger]}]
  reports: [audit]
- story: She had taken it back off the page.
  scenes:
    - {id: gift, facts: [gets bram ledger]}
    - {id: audit, facts: [uses ada ledger, {fact: gets, who: ada, what: ledger, past: true}]}
  reports: []
- story: They share it.
  scenes: [{id: desk, facts: [gets ada ledger, {fact: gets, who: bram, what: ledger, shared: true}, uses ada ledger]}]
  reports: []
- story: It was burnt in his hands and is mended only later, which object-destroyed reports.
  scenes: [{id: fire, facts: [gets bram ledger, destroyed ledger]}, {id: audit, facts: [uses ada ledger, restored ledger]}]
  reports: []
*/
