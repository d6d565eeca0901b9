// two-places
// Someone acts at the same day and time as in a scene told before, in a place neither the same nor inside nor around it.
// error: {who} is at {here} here, but at {there} in {1}, at the same day and time.
// remedy: Correct the `when` or the `where` of one of the scenes.
MATCH (scene:Scene)-[:SET_IN]->(place:Place)
WHERE scene.story = $story AND scene.instant IS NOT NULL
WITH scene.instant AS instant,
  collect({id: scene.id, told: scene.told, place: place.key, name: place.name, within: place.within}) AS together
WHERE size(together) > 1
UNWIND together AS here
UNWIND together AS there
WITH here, there
WHERE there.told < here.told AND NOT here.place IN there.within AND NOT there.place IN here.within
WITH here, there, here.id AS id
MATCH (scene:Scene {id: id})<-[act:ACTS_IN]-(who:Character)
WHERE on_the_spot(who, act)
WITH here, there, who, act
MATCH (who)-[other:ACTS_IN]->()
WHERE other.owner = there.id AND on_the_spot(who, other)
RETURN act.scene AS scene, who.key AS cause, who.name AS who, here.name AS here, there.name AS there,
  [cite(act), cite(other)] AS evidence, [act.told, other.told] AS rank

/* examples
- story: At nine she is at the mill and at the weir.
  scenes:
    - {id: one, when: {day: 1, time: "21:00"}, where: mill, facts: [acts ada]}
    - {id: two, when: {day: 1, time: 9 pm}, where: weir, facts: [acts ada]}
  reports: [two]
- story: The same, in a story that only counts days.
  scenes:
    - {id: one, when: {time: "21:00"}, where: mill, facts: [acts ada]}
    - {id: two, when: {days: 0, time: "21:00"}, where: weir, facts: [acts ada]}
  reports: [two]
- story: The loft is in the mill.
  entities: [{id: loft, kind: place, name: the loft, inside: mill}]
  scenes:
    - {id: one, when: {day: 1, time: "21:00"}, where: mill, facts: [acts ada]}
    - {id: two, when: {day: 1, time: "21:00"}, where: loft, facts: [acts ada]}
  reports: []
- story: Two scenes are at nine, on days that nobody gives.
  scenes:
    - {id: one, when: {time: "21:00"}, where: mill, facts: [acts ada]}
    - {id: two, when: {time: "21:00"}, where: weir, facts: [acts ada]}
  reports: []
*/
