// title-shared
// Someone holds a `sole` title or office that another holds, who cannot have died or given it up in between.
// warning: {who} is {title} of {realm} here, but in {1} that is {other}.
// remedy: Record the end of the first one's time, with `ends: true`, or change a passage. A pretender's is `claimed`.
MATCH ()-[office:RELATES_TO]->(realm:Entity)
WHERE realm.story = $story AND office.sole
WITH DISTINCT realm, office.role AS role
MATCH (realm)<-[second:RELATES_TO]-(who)
WHERE second.role = role AND NOT second.ends AND shown(second)
WITH realm, role, second, who
MATCH (realm)<-[first:RELATES_TO]-(other)
WHERE first.role = role AND other.key <> who.key AND NOT first.ends AND NOT first.stale AND first.told < second.told
  // Backstory may be of someone who held it long ago.
  AND before(first, second) AND (NOT first.past OR first.scene IS NULL)
WITH realm, role, second, who, first, other
// An end counts anywhere in the same scene, since a successor is often named first.
WHERE NOT EXISTS {
    MATCH (other)-[ending:RELATES_TO|DIES_IN]->(target)
    WHERE CASE ending.verb WHEN 'dies' THEN ending.owner = second.owner OR NOT before(second, ending)
      ELSE ending.ends AND target.key = realm.key AND ending.role = role
        AND (ending.owner = second.owner OR may_lie_between(ending, first, second)) END
  }
  // A slip is reported once, and going back to the right holder is not another.
  AND NOT EXISTS {
    MATCH (who)-[held:RELATES_TO]->(realm)
    WHERE held.role = role AND NOT held.ends AND NOT held.stale AND held.told < second.told AND before(held, second)
      AND (NOT held.past OR held.scene IS NULL)
      AND NOT EXISTS { MATCH (who)-[lapse:RELATES_TO]->(realm) WHERE lapse.role = role AND lapse.ends }
  }
RETURN second.scene AS scene, who.key + ' ' + realm.key + ' ' + role AS cause, who.name AS who,
  second.relation AS title, realm.name AS realm, other.name AS other, [cite(second), cite(first)] AS evidence,
  [second.told, -first.told] AS rank

/* examples
- story: The weir has one keeper, who is Bram, then Cole, then Bram.
  bible: [{fact: relates, who: bram, to: weir, as: keeper, sole: true}]
  scenes:
    - {id: toll, facts: [{fact: relates, who: cole, to: weir, as: the Keeper}]}
    - {id: flood, facts: [{fact: relates, who: bram, to: weir, as: keeper}]}
  reports: [toll]
- story: Cole is appointed, and Bram dismissed.
  bible: [{fact: relates, who: bram, to: weir, as: keeper, sole: true}]
  scenes:
    - id: vestry
      facts:
        - {fact: relates, who: cole, to: weir, as: keeper, sole: true}
        - {fact: relates, who: bram, to: weir, as: keeper, ends: true}
  reports: []
- story: Cole follows Bram, who has drowned.
  bible: [{fact: relates, who: bram, to: weir, as: keeper, sole: true}]
  scenes: [{id: flood, facts: [dies bram]}, {id: toll, facts: [{fact: relates, who: cole, to: weir, as: keeper}]}]
  reports: []
- story: The mill has two hands.
  bible: [{fact: relates, who: bram, to: mill, as: hand}]
  scenes: [{id: hiring, facts: [{fact: relates, who: cole, to: mill, as: hand}]}]
  reports: []
*/
