// strangers-twice
// Two people meet as strangers, and had already done so in an earlier scene.
// warning: {who} and {other} meet as strangers here, but they met in {1}.
// remedy: Change one of the passages. If one of them only pretends, give the fact `mode: claimed`.
MATCH (who:Character)-[again:MEETS]->(other:Character)
WHERE who.story = $story AND shown(again)
WITH who, again, other
MATCH (who)-[first:MEETS]-(other)
// `pair` has the ids as written, so that meeting a disguise is not meeting its wearer.
WHERE first.pair = again.pair AND first.owner <> again.owner AND first.told < again.told AND NOT first.stale
  AND before(first, again)
RETURN again.scene AS scene, again.pair AS cause, who.name AS who, other.name AS other,
  [cite(again), cite(first)] AS evidence, [again.told, first.told] AS rank

/* examples
- story: They are introduced at the fair, and again at church.
  scenes: [{id: fair, facts: [meets ada bram]}, {id: church, facts: [meets bram ada]}]
  reports: [church]
- story: One meeting is recorded from both sides, and a flashback shows it again.
  scenes:
    - {id: fair, facts: [meets ada bram, meets bram ada]}
    - {id: memory, when: {flashback: true}, facts: [meets ada bram]}
  reports: []
- story: The pedlar whom she met was Bram in disguise.
  entities: [{id: pedlar, kind: character, name: the pedlar, same_as: bram}]
  scenes: [{id: fair, facts: [meets ada pedlar]}, {id: church, facts: [meets ada bram]}]
  reports: []
- story: They pretend not to know each other.
  scenes: [{id: fair, facts: [meets ada bram]}, {id: church, facts: [{fact: meets, who: ada, to: bram, mode: claimed}]}]
  reports: []
*/
