// impossible-travel
// Someone acts too soon after, or before, acting at a route's other end in a scene told before.
// It is a warning if the route is a scene's, which may not have given the quickest way.
// error bible: {who} is at {here} here, and at {there} in {1}, but the journey takes {hours} hours and there is less time.
// warning told: {who} is at {here} here, and at {there} in {1}, but the journey takes {hours} hours and there is less time.
// remedy: Correct the `when` of one of the scenes, or the route's hours.
MATCH (one:Place)-[route:ROUTE]->(far:Place)
WHERE one.story = $story AND route.hours > 0
WITH one.key AS one, far.key AS far, route.hours * 60 AS least, route.file AS file, route.line AS line
MATCH (scene:Scene)-[:SET_IN]->(place:Place)
WHERE scene.story = $story AND (one IN place.within) <> (far IN place.within)
UNWIND [{name: 'day', bounds: scene.day_bounds}, {name: 'date', bounds: scene.date_bounds},
  {name: scene.counted_from, bounds: scene.count_bounds}] AS clock
WITH one, far, least, file, line, scene, place, clock
WHERE clock.bounds[1] - clock.bounds[0] < 2 * least
// Scenes less than a journey apart share one of these stretches of time, so no others need be compared.
UNWIND [0, 1] AS shift
WITH one, far, least, file, line, clock.name AS calendar, floor(clock.bounds[0] / least) + shift AS stretch,
  collect({id: scene.id, told: scene.told, name: place.name, within: place.within, bounds: clock.bounds}) AS near
WHERE size(near) > 1
UNWIND near AS here
UNWIND near AS there
WITH one, least, file, line, here, there, here.id AS id, here.bounds[1] - there.bounds[0] AS ahead,
  there.bounds[1] - here.bounds[0] AS behind
WHERE there.told < here.told AND (one IN here.within) <> (one IN there.within) AND ahead < least AND behind < least
  // The very same minute is two-places' finding.
  AND (ahead <> 0 OR behind <> 0)
MATCH (scene:Scene {id: id})<-[act:ACTS_IN]-(who:Character)
WHERE on_the_spot(who, act)
  // A quicker route between the same places excuses it.
  AND NOT EXISTS {
    MATCH (start:Place)-[quick:ROUTE]-(finish:Place)
    WHERE start.story = $story AND start.key IN here.within AND finish.key IN there.within
      AND (quick.hours * 60 <= ahead OR quick.hours * 60 <= behind)
  }
WITH least, file, line, here, there, who, act
MATCH (who)-[other:ACTS_IN]->()
WHERE other.owner = there.id AND on_the_spot(who, other)
RETURN act.scene AS scene, who.key AS cause, who.name AS who, here.name AS here, there.name AS there,
  CASE WHEN least % 60 = 0 THEN toString(toInteger(least / 60)) ELSE toString(least / 60) END AS hours,
  CASE WHEN file = 'bible.yaml' THEN 'bible' ELSE 'told' END AS variant,
  [cite(act), cite(other), {scene: null, file: file, line: line, quote: null, told: -1, says: 'the route'}] AS evidence,
  [act.told, -other.told, line] AS rank

/* examples
- story: A three-hour walk takes an hour, across midnight.
  routes: [{between: [mill, weir], hours: 3}]
  scenes:
    - {id: one, when: {date: 1901-03-31, time: "23:30"}, where: mill, facts: [acts ada]}
    - {id: two, when: {date: 1901-04-01, time: "00:30"}, where: weir, facts: [acts ada]}
  reports: [two]
- story: A four-day road is covered by the next day.
  routes: [{between: [weir, mill], hours: 96}]
  scenes: [{id: one, where: mill, facts: [acts ada]}, {id: two, when: {days: 1}, where: weir, facts: [acts ada]}]
  reports: [two]
- story: A three-hour walk fits in one day.
  routes: [{between: [mill, weir], hours: 3}]
  scenes:
    - {id: one, when: {day: 1}, where: mill, facts: [acts ada]}
    - {id: two, when: {day: 1}, where: weir, facts: [acts ada]}
  reports: []
- story: There is also a quicker way, by boat.
  routes: [{between: [mill, weir], hours: 3}, {between: [weir, mill], hours: 0.5}]
  scenes:
    - {id: one, when: {day: 1, time: "10:00"}, where: mill, facts: [acts ada]}
    - {id: two, when: {day: 1, time: "11:00"}, where: weir, facts: [acts ada]}
  reports: []
- story: Both scenes are at ten, which two-places reports.
  routes: [{between: [mill, weir], hours: 3}]
  scenes:
    - {id: one, when: {day: 1, time: "10:00"}, where: mill, facts: [acts ada]}
    - {id: two, when: {day: 1, time: "10:00"}, where: weir, facts: [acts ada]}
  reports: []
*/
