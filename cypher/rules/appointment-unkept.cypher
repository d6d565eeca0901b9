// appointment-unkept
// The story passes the day for which an event is `scheduled`, and it does not happen, is not set again and is not
// called off. One that is shown two or more days late is reported too.
// warning unkept: The day set for “{event}” in {1} has passed by this scene, and nothing has come of it.
// warning late: “{event}” takes place here, days after the day set for it in {1}.
// remedy: Show it or mention it, and record `happens` (`past: true` if off the page), `cancelled` or a new `scheduled`.
MATCH (event:Event)-[plan:SCHEDULED_IN]->(origin:Source)
WHERE event.story = $story AND standing(event, plan) AND event.timing IS NULL
  AND NOT EXISTS { MATCH (event)-[:HAPPENS_IN|CAUSES]->() }
  AND NOT EXISTS { MATCH (event)-[hearsay:CLAIMED_IN]->() WHERE hearsay.told > plan.told }
WITH event, plan, origin
// Only a scene that states its time can be the first to pass a day.
MATCH (scene:Scene)
WHERE scene.story = $story AND scene.timing IS NOT NULL AND scene.told > plan.told AND scene.tense = 'present'
  AND scene.mode = 'real'
WITH event, plan, origin, scene
WHERE past_due(plan, origin, scene, 0) AND before(plan, scene)
  // The small hours belong to the night before.
  AND (scene.count_bounds[1] % 1440 >= 360 OR past_due(plan, origin, scene, 1))
WITH event, plan, scene
ORDER BY scene.told
WITH event.key AS cause, event.name AS event, head(collect([{scene: scene.key, file: scene.facts_file,
  line: scene.when_line, quote: null, told: scene.told, says: scene.timing}, cite(plan)])) AS evidence
RETURN 'unkept' AS variant, evidence[0].scene AS scene, cause, event, evidence
UNION ALL
MATCH (event:Event)-[plan:SCHEDULED_IN]->(origin:Source)
WHERE event.story = $story AND standing(event, plan)
WITH event, plan, origin
MATCH (event)-[kept:HAPPENS_IN]->(scene:Scene)
WHERE shown(kept) AND before(plan, kept) AND past_due(plan, origin, scene, 1)
  AND NOT EXISTS { MATCH (event)-[sooner:HAPPENS_IN]->() WHERE sooner.told < kept.told }
RETURN 'late' AS variant, kept.scene AS scene, event.key AS cause, event.name AS event,
  [cite(kept), cite(plan)] AS evidence

/* examples
- story: The auction is in three days, and four go by without it.
  scenes:
    - {id: notice, facts: [{fact: scheduled, what: auction, when: {days: 3}}]}
    - {id: rain, when: {days: 2}}
    - {id: supper}
    - {id: market, when: {days: 2}}
    - {id: church, when: {days: 1}}
  reports: [market]
- story: It is set for the first of May, and held on the ninth.
  bible: [{fact: scheduled, what: auction, when: {date: 1 May 1901}}]
  scenes: [{id: sale, when: {date: 1901-05-09}, facts: [happens auction]}]
  reports: [sale]
- story: It was held off the page.
  scenes:
    - {id: notice, when: {day: 1}, facts: [{fact: scheduled, what: auction, when: {day: 4}}]}
    - {id: market, when: {day: 9}}
    - {id: gossip, facts: [{fact: happens, what: auction, past: true}]}
  reports: []
- story: It is put off, and then called off.
  scenes:
    - {id: notice, facts: [{fact: scheduled, what: auction, when: {days: 1}}]}
    - {id: delay, when: {days: 1}, facts: [{fact: scheduled, what: auction, when: {days: 7}}]}
    - {id: reprieve, when: {days: 9}, facts: [cancelled auction]}
  reports: []
- story: It is set for tonight, and the story has reached one in the morning.
  scenes:
    - {id: notice, facts: [{fact: scheduled, what: auction, when: {days: 0, time: night}}]}
    - {id: waiting, when: {days: 1, time: "01:00"}}
  reports: []
- story: Nobody says how many days go by.
  scenes: [{id: notice, facts: [{fact: scheduled, what: auction, when: {days: 1}}]}, {id: rain}, {id: market}]
  reports: []
*/
