// already-held
// Someone gets an object that they got in an earlier scene, and nothing recorded can have parted them from it.
// warning: {who} gets {thing} here, but has had it since {1}.
// remedy: Record where they lost it or put it down, or change a passage. If they only handle it here, that is `uses`.
MATCH (who:Entity)-[again:HOLDS]->(thing:Object)
WHERE who.story = $story AND shown(again) AND NOT again.shared AND who.kind IN ['character', 'group']
WITH who, again, thing
MATCH (thing)<-[first:HOLDS]-(holder)
WHERE holder.key = who.key AND first.owner <> again.owner AND first.told < again.told AND NOT first.stale
  AND NOT first.shared AND before(first, again)
WITH who, again, thing, first
WHERE NOT EXISTS {
    MATCH (thing)<-[parting:HOLDS|LOSES|USES]-(other)
    WHERE (parting.verb = 'loses' OR other.key <> who.key) AND may_lie_between(parting, first, again)
  }
  AND NOT EXISTS {
    MATCH (thing)-[parting:PUT_IN|FOUND_IN|MOVES_TO|DESTROYED_IN|RESTORED_IN]->()
    WHERE may_lie_between(parting, first, again)
  }
  AND NOT EXISTS {
    MATCH (who)-[parting:DIES_IN|CLAIMED_IN]->()
    WHERE (type(parting) = 'DIES_IN' OR thing.key IN parting.about) AND may_lie_between(parting, first, again)
  }
RETURN again.scene AS scene, who.key + ' ' + thing.key AS cause, who.name AS who, thing.name AS thing,
  [cite(again), cite(first)] AS evidence, [again.told, first.told] AS rank

/* examples
- story: She is handed the ledger twice.
  scenes: [{id: gift, facts: [gets ada ledger]}, {id: audit, facts: [uses ada ledger, gets ada ledger]}]
  reports: [audit]
- story: She had lent it to Bram, off the page.
  scenes:
    - {id: gift, facts: [gets ada ledger]}
    - {id: audit, facts: [gets ada ledger, {fact: gets, who: bram, what: ledger, past: true}]}
  reports: []
- story: She had put it away.
  scenes:
    - {id: gift, facts: [gets ada ledger, {fact: put, what: ledger, in: mill}]}
    - {id: audit, facts: [gets ada ledger]}
  reports: []
- story: A flashback shows how she came by it.
  bible: [gets ada ledger]
  scenes: [{id: gift, when: {flashback: true}, facts: [gets ada ledger]}]
  reports: []
*/
