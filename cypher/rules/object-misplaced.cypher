// object-misplaced
// An object is found where it was not left, and nothing recorded can have moved it. A place is compared with a place
// and a container with a container, since a container may stand anywhere.
// warning: {thing} is found in {here} here, but was left in {there} in {1}.
// remedy: Change a passage, or record who moved it. If the story means it to have moved, give `found` `change: true`.
MATCH (thing:Object)-[found:FOUND_IN]->(here:Entity)
WHERE thing.story = $story AND shown(found) AND NOT found.change
WITH thing, found, here
MATCH (thing)-[left:PUT_IN]->(there:Entity)
WHERE NOT left.stale AND before(left, found) AND there.kind = here.kind AND there.key <> here.key
  AND NOT coalesce(here.key IN there.within OR there.key IN here.within, false)
WITH DISTINCT thing, found, here, left, there
WHERE NOT EXISTS { MATCH (here)-[:PUT_IN|FOUND_IN|HOLDS]-(there) }
  AND NOT EXISTS { MATCH (thing)<-[touch:HOLDS|USES]-() WHERE may_lie_between(touch, left, found) }
  AND NOT EXISTS {
    MATCH (thing)-[touch:PUT_IN|FOUND_IN|MOVES_TO]->(spot)
    WHERE (touch.verb <> 'found' OR spot.key <> there.key) AND may_lie_between(touch, left, found)
  }
RETURN found.scene AS scene, thing.key AS cause, thing.name AS thing, here.name AS here, there.name AS there,
  [cite(found), cite(left)] AS evidence, [found.told, -left.told] AS rank

/* examples
- story: The ledger is hidden at the mill, and fetched from the weir.
  scenes:
    - {id: hiding, facts: [gets ada ledger, {fact: put, what: ledger, in: mill}]}
    - {id: search, facts: [{fact: found, what: ledger, in: weir}, gets ada ledger]}
  reports: [search]
- story: It goes into the desk, and comes out of the flour bin.
  entities: [{id: desk, kind: object, name: the desk}, {id: bin, kind: object, name: the flour bin}]
  scenes:
    - {id: hiding, facts: [{fact: put, what: ledger, in: desk}]}
    - {id: search, facts: [{fact: found, what: ledger, in: bin}]}
  reports: [search]
- story: A later chapter tells that Bram had taken it.
  scenes:
    - {id: hiding, facts: [{fact: put, what: ledger, in: mill}]}
    - {id: search, facts: [{fact: found, what: ledger, in: weir}]}
    - {id: answer, facts: [{fact: gets, who: bram, what: ledger, past: true}]}
  reports: []
- story: The loft is in the mill.
  entities: [{id: loft, kind: place, name: the loft, inside: mill}]
  scenes:
    - {id: hiding, facts: [{fact: put, what: ledger, in: mill}]}
    - {id: search, facts: [{fact: found, what: ledger, in: loft}]}
  reports: []
- story: She is astonished to find it there.
  scenes:
    - {id: hiding, facts: [{fact: put, what: ledger, in: mill}]}
    - {id: search, facts: [{fact: found, what: ledger, in: weir, change: true}]}
  reports: []
*/
