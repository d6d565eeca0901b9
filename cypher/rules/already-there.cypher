// already-there
// Someone enters a room that they have entered or acted in, in this scene or one that it continues with no break, and
// have not left.
// warning: {who} enters {room} here, but is already there in {1}.
// remedy: Show them leaving first, and record it with `leaves`, or cut the entrance.
MATCH (who:Character)-[entry:ENTERS]->(room:Place)
WHERE who.story = $story AND shown(entry)
WITH who, entry, room, entry.owner AS id
MATCH (scene:Scene {id: id})
WITH who, entry, room, scene
MATCH (who)-[there:ENTERS|ACTS_IN]->(target)
WHERE there.told >= scene.unbroken_from AND there.told < entry.told
WITH who, entry, room, scene, there, target
WHERE shown(there)
  AND ((there.verb = 'enters' AND target.key = room.key)
    OR (there.verb = 'acts' AND EXISTS { MATCH (target)-[:SET_IN]->(room) }
      // They may speak from the doorway, and a scene may begin on the way to its room.
      AND (there.file <> entry.file OR there.line <> entry.line)
      AND NOT EXISTS {
        MATCH (scene)-[:SEEN_BY]->(eye)-[arrival:ENTERS]->(room)
        WHERE arrival.owner = there.owner AND arrival.told > there.told
      }))
  AND NOT EXISTS {
    MATCH (who)-[exit:LEAVES|MOVES_TO|ENTERS]->(place)
    WHERE (exit.verb = 'leaves' OR place.key <> room.key) AND exit.told < entry.told
      // An act after leaving does not put them back.
      AND exit.told > CASE there.verb WHEN 'acts' THEN target.told ELSE there.told END
  }
  AND NOT EXISTS {
    MATCH (who)-[away:ACTS_IN]->(other:Scene)-[:SET_IN]->(place:Place)
    WHERE other.told > there.told AND other.told < scene.told AND place.key <> room.key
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
