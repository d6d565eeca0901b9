// already-there
// Someone enters a room that they have entered or acted in, in this scene or one that it continues with no break, and
// have not left.
// warning: {who} enters {room} here, but is already there in {1}.
// remedy: Show them leaving first, and record it with `leaves`, or cut the entrance.
MATCH (who:Character)-[entry:ENTERS]->(room:Place)
WHERE who.story = $story AND shown(entry)
WITH who, entry, room, entry.owner AS id
MATCH (scene:Scene {id: id})
WITH who.id AS id, room.key AS key, scene.unbroken_from AS run, collect(entry.told) AS entries
WHERE size(entries) > 1
MATCH (who:Character {id: id})-[entry:ENTERS]->(room:Place)
WHERE entry.told IN entries
WITH who, entry, room, entries
MATCH (who)-[there:ENTERS]->()
WHERE there.told IN entries AND there.told < entry.told
WITH DISTINCT who, entry, room, there, there.told AS since
WHERE NOT steps_out(who, room, since, entry)
  AND NOT EXISTS {
    MATCH (who)-[:ACTS_IN]->(other:Scene)-[:SET_IN]->(place:Place)
    WHERE other.told > since AND other.told < entry.told AND other.id <> entry.owner AND place.key <> room.key
  }
RETURN entry.scene AS scene, who.key AS cause, who.name AS who, room.name AS room,
  [cite(entry), cite(there)] AS evidence, [entry.told, -there.told] AS rank
UNION ALL
MATCH (who:Character)-[entry:ENTERS]->(room:Place)
WHERE who.story = $story AND shown(entry)
WITH who, entry, room, entry.owner AS id
MATCH (last:Scene {id: id})<-[:NEXT*0..1]-(scene:Scene)
WHERE scene.told >= last.unbroken_from
WITH who, entry, room, scene
MATCH (scene)<-[there:ACTS_IN]-(actor)
// They may speak from the doorway, in the paragraph that brings them in.
WHERE actor.key = who.key AND there.told < entry.told AND shown(there)
  AND (there.file <> entry.file OR there.line <> entry.line)
WITH DISTINCT who, entry, room, scene, there, scene.told AS since
WHERE EXISTS { MATCH (scene)-[:SET_IN]->(room) } AND NOT steps_out(who, room, since, entry)
  // A scene may begin on the way to its room.
  AND NOT EXISTS {
    MATCH (scene)-[:SEEN_BY]->(eye)-[arrival:ENTERS]->(room)
    WHERE arrival.owner = there.owner AND arrival.told > there.told
  }
RETURN entry.scene AS scene, who.key AS cause, who.name AS who, room.name AS room,
  [cite(entry), cite(there)] AS evidence, [entry.told, -there.told] AS rank

/* examples
- story: He is talking in the mill, and then walks in.
  scenes: [{id: quarrel, where: mill, pov: ada, facts: [acts bram, acts ada, enters bram mill]}]
  reports: [quarrel]
- story: He comes in, and after the scene break comes in again.
  scenes:
    - {id: arrival, facts: [enters bram mill]}
    - {id: quarrel, when: {continues: true}, facts: [enters bram mill]}
  reports: [quarrel]
- story: He is talking in the mill at the scene break, and then walks in.
  scenes:
    - {id: talk, where: mill, facts: [acts bram]}
    - {id: quarrel, when: {continues: true}, facts: [enters bram mill]}
  reports: [quarrel]
- story: He had gone out for wood.
  scenes: [{id: quarrel, where: mill, facts: [enters bram mill, acts bram, leaves bram mill, enters bram mill]}]
  reports: []
- story: The scene follows the two of them up to the door.
  scenes: [{id: arrival, where: mill, pov: ada, facts: [acts ada, acts bram, enters ada mill, enters bram mill]}]
  reports: []
- story: It is the next day.
  scenes:
    - {id: arrival, where: mill, facts: [enters bram mill, acts bram]}
    - {id: quarrel, where: mill, when: {continues: true, days: 1}, facts: [enters bram mill]}
  reports: []
*/
