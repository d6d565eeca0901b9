// thread-closed
// A thread that was resolved is developed.
// warning: “{thread}” is developed here, but was resolved in {1}.
// remedy: If the story opens it again, record it as `introduced`. Otherwise correct one of the two facts.
MATCH (thread:Thread)-[closing:ADVANCES_IN]->()
WHERE thread.story = $story AND closing.status = 'resolved' AND NOT closing.stale
WITH thread, closing
MATCH (thread)-[turn:ADVANCES_IN]->()
WHERE turn.status = 'developed' AND turn.told > closing.told AND shown(turn)
  AND NOT EXISTS {
    MATCH (thread)-[opening:ADVANCES_IN]->()
    WHERE opening.status = 'introduced' AND closing.told < opening.told AND opening.told < turn.told
  }
RETURN turn.scene AS scene, thread.key AS cause, thread.name AS thread, [cite(turn), cite(closing)] AS evidence,
  [turn.told, -closing.told] AS rank

/* examples
- story: The mill is sold, and the bidding goes on.
  entities: [{id: sale, kind: thread, name: Who buys the mill}]
  scenes:
    - {id: sold, facts: [{fact: thread, what: sale, status: resolved}]}
    - {id: bids, facts: [{fact: thread, what: sale, status: developed}]}
  reports: [bids]
- story: The sale falls through, and the question is opened again.
  entities: [{id: sale, kind: thread, name: Who buys the mill}]
  scenes:
    - {id: sold, facts: [{fact: thread, what: sale, status: resolved}]}
    - {id: void, facts: [{fact: thread, what: sale, status: introduced}, {fact: thread, what: sale, status: developed}]}
  reports: []
*/
