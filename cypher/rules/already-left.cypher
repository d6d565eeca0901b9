// already-left
// Someone acts in a scene after leaving its room, with no return, though the scene has stayed behind.
// warning: {who} acts here, but has left {room}.
// remedy: Bring them back first, and record it with `enters`. If the scene goes with them, record where with `moves`.
MATCH (who:Character)-[exit:LEAVES]->(room:Place)
WHERE who.story = $story AND shown(exit)
WITH who, exit, room, exit.owner AS id
MATCH (scene:Scene {id: id})-[:SET_IN]->(setting:Place)
WHERE room.key IN setting.within
WITH who, exit, room, scene
MATCH (scene)<-[act:ACTS_IN]-(actor)
// A parting word shares its paragraph with the exit.
WHERE actor.key = who.key AND act.told > exit.told AND shown(act) AND (act.file <> exit.file OR act.line <> exit.line)
WITH who, exit, room, scene, act
OPTIONAL MATCH (scene)-[:SEEN_BY]->(eye)
WITH who, exit, room, scene, act, eye
WHERE NOT EXISTS { MATCH (who)-[back:ENTERS]->() WHERE back.told > exit.told AND back.told < act.told }
  AND (EXISTS { MATCH (scene)-[:SEEN_BY]->(watcher) WHERE stays(watcher, act) }
    // The scene may have gone with them, unless someone whom they left behind is still in it.
    OR (NOT EXISTS { MATCH (who)-[trip:MOVES_TO]->() WHERE trip.owner = act.owner AND trip.told < act.told }
      AND (eye IS NULL OR EXISTS {
        MATCH (scene)<-[reply:ACTS_IN]-(other)
        WHERE reply.told > exit.told AND stays(other, reply) AND EXISTS {
          MATCH (scene)<-[earlier:ACTS_IN]-(other)
          WHERE earlier.told < exit.told
        }
      })))
RETURN act.scene AS scene, who.key AS cause, who.name AS who, room.name AS room, [cite(act), cite(exit)] AS evidence,
  [act.told, -exit.told] AS rank

/* examples
- story: He slams the door behind him, and then answers her.
  scenes: [{id: quarrel, where: mill, pov: ada, facts: [acts bram, leaves bram mill, acts ada, acts bram]}]
  reports: [quarrel]
- story: She walks out into the rain, and the talk indoors goes on with her.
  scenes: [{id: quarrel, where: mill, pov: ada, facts: [acts bram, leaves ada mill, acts bram, acts ada]}]
  reports: [quarrel]
- story: He comes back for his hat.
  scenes: [{id: quarrel, where: mill, pov: ada, facts: [leaves bram mill, enters bram mill, acts bram]}]
  reports: []
- story: The scene goes out with the two of them, and they meet Cole in the lane.
  scenes:
    - {id: walk, where: mill, pov: ada, facts: [leaves ada mill, leaves bram mill, acts cole, acts bram, acts ada]}
  reports: []
*/
