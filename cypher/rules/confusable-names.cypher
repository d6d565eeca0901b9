// confusable-names
// Two characters go by names that begin alike and are one letter apart, and are on stage in the same chapter or in
// neighbouring ones. It is reported once, where they first come that close.
// warning: A reader may confuse {who} here with {other} in {1}.
// remedy: Rename one of them. If they are one person, give one entity `same_as` the other.
MATCH (who:Character)-[:NAMED_LIKE]-(other:Character)
WHERE who.story = $story
WITH who, other
MATCH (other)-[seen:ACTS_IN]->()
WHERE NOT seen.stale AND seen.told >= 0
// A chapter spans 100,000,000 of `told`.
WITH who.id AS id, other.id AS other_id, collect(DISTINCT seen.told / 100000000) AS chapters
MATCH (who:Character {id: id})-[act:ACTS_IN]->(scene:Scene)
WHERE (scene.chapter IN chapters OR scene.chapter - 1 IN chapters) AND NOT act.stale
WITH who, act, other_id, (scene.chapter - 1) * 100000000 AS since
MATCH (other:Character {id: other_id})-[seen:ACTS_IN]->()
WHERE seen.told >= since AND seen.told >= 0 AND seen.told < act.told AND NOT seen.stale
WITH CASE WHEN who.key < other.key THEN who.key + ' ' + other.key ELSE other.key + ' ' + who.key END AS cause,
  who, other, act, seen
ORDER BY act.told, seen.told DESC
WITH cause, head(collect({who: who.name, other: other.name, act: cite(act), seen: cite(seen)})) AS first
RETURN first.act.scene AS scene, cause, first.who AS who, first.other AS other, [first.act, first.seen] AS evidence

/* examples
- story: Dara joins a book that has a Dora.
  entities: [{id: dara, kind: character, name: Dara Finch}]
  scenes: [{id: one, facts: [acts dora]}, {id: two, facts: [acts dara]}, {id: three, facts: [acts dora, acts dara]}]
  reports: [two]
- story: Dora has long left the book when Dara comes.
  entities: [{id: dara, kind: character, name: Dara Finch}]
  scenes: [{id: one, facts: [acts dora]}, {id: two, chapter: 9, facts: [acts dara]}]
  reports: []
- story: A husband and wife share a surname, and Nora only rhymes with Dora.
  entities:
    - {id: mr-roe, kind: character, name: Mr. Rowan}
    - {id: mrs-roe, kind: character, name: Mrs. Rowan}
    - {id: nora, kind: character, name: Nora}
  scenes: [{id: one, facts: [acts mr-roe, acts mrs-roe, acts nora, acts dora]}]
  reports: []
*/
