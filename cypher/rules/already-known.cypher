// already-known
// Someone is shown not to know what they have learnt or acted on, and cannot have forgotten it since.
// warning: “{secret}” is news to {who} here, but they knew it in {1}.
// remedy: If the ignorance is feigned, give the fact `mode: claimed`. Or record a `forgets` fact, or change a passage.
MATCH (who:Entity)-[act:UNAWARE_OF]->(secret:Secret)
WHERE secret.story = $story AND shown(act)
WITH who, act, secret
MATCH (who)-[knew:KNOWS|ACTS_ON|TELLS]->(secret)
WHERE NOT knew.stale AND NOT coalesce(knew.untold, false) AND before(knew, act)
  AND NOT EXISTS {
    MATCH (who)-[lapse:FORGETS]->(secret)
    WHERE NOT before(act, lapse) AND NOT EXISTS {
      MATCH (who)-[again:KNOWS|ACTS_ON|TELLS]->(secret)
      WHERE undoes(again, lapse, act)
    }
  }
RETURN act.scene AS scene, who.key + ' ' + secret.key AS cause, who.name AS who, secret.name AS secret,
  [cite(act), cite(knew)] AS evidence, [act.told, -knew.told] AS rank

/* examples
- story: She is told, and later it is news to her.
  scenes: [{id: told, facts: [learns ada rumour]}, {id: shock, facts: [unaware ada rumour]}]
  reports: [shock]
- story: She has had a blow to the head.
  scenes: [{id: told, facts: [learns ada rumour]}, {id: shock, facts: [forgets ada rumour, unaware ada rumour]}]
  reports: []
- story: She only pretends.
  scenes:
    - {id: told, facts: [learns ada rumour]}
    - {id: pretence, facts: [{fact: unaware, who: ada, what: rumour, mode: claimed}]}
  reports: []
*/
