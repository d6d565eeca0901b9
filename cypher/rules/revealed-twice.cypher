// revealed-twice
// A secret is played as a revelation in a second scene, where it is news to nobody.
// warning: “{secret}” is played as a revelation here, but the reader learnt it in {1}.
// remedy: Cut one of the two, or let this passage treat it as known. If it already does, delete its `revealed` fact.
MATCH (secret:Secret)-[again:REVEALED_IN]->(scene:Scene)
WHERE secret.story = $story AND shown(again)
WITH secret, again, scene
MATCH (secret)-[first:REVEALED_IN]->(source:Source)
WHERE first.told < scene.unbroken_from AND NOT first.stale
  // One that comes too soon is early-reveal's finding.
  AND NOT coalesce(source.chapter < secret.reveal_in, false)
  // The reader may watch someone else find out.
  AND NOT EXISTS {
    MATCH (secret)<-[learns:KNOWS]-(hearer)
    WHERE learns.owner = again.owner AND NOT learns.past AND NOT EXISTS {
      MATCH (hearer)-[knew:KNOWS|ACTS_ON|TELLS]->(secret)
      WHERE knew.owner <> again.owner AND NOT knew.stale AND before(knew, learns) AND NOT EXISTS {
        MATCH (hearer)-[:FORGETS]->(secret)
      }
    }
  }
RETURN again.scene AS scene, secret.key AS cause, secret.name AS secret, [cite(again), cite(first)] AS evidence,
  [again.told, first.told] AS rank

/* examples
- story: He confesses to her, and later confesses to her again.
  scenes:
    - {id: loft, facts: [learns ada arson, revealed arson]}
    - {id: weir-side, facts: [learns ada arson, revealed arson]}
  reports: [weir-side]
- story: The second time, it is Cole who finds out.
  scenes:
    - {id: loft, facts: [learns ada arson, revealed arson]}
    - {id: weir-side, facts: [learns cole arson, revealed arson]}
  reports: []
- story: One revelation runs across a scene break.
  scenes: [{id: loft, facts: [revealed arson]}, {id: stairs, when: {continues: true}, facts: [revealed arson]}]
  reports: []
- story: She is only reminded of it.
  scenes: [{id: loft, facts: [learns ada arson, revealed arson]}, {id: weir-side, facts: [learns ada arson]}]
  reports: []
*/
