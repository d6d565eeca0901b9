// name-drift
// A word that stands as a name is one slip from a character's, in a scene that has that character. Each spelling is
// reported once, where it first occurs.
// warning once: “{spelling}” here may be a slip for “{usual}”.
// warning often: “{spelling}”, here and in later scenes ({scenes} in all), may be a slip for “{usual}”.
// remedy: Correct the spelling. If it is meant, add it to their `aliases`, or declare whoever bears it.

// The projection finds the words.
MATCH (scene:Scene)-[slip:MISSPELLS]->(who:Character)
WHERE scene.story = $story
  AND (slip.both OR EXISTS { MATCH (scene)<-[:ACTS_IN|MENTIONED_IN|DESCRIBED_IN]-(who) })
WITH slip, who, 'the name is ' + who.name AS says
ORDER BY slip.told, who.key
WITH slip.spelling AS spelling, count(DISTINCT slip.scene) AS scenes,
  head(collect({who: who.key, usual: slip.usual, slip: cite(slip), name: declaration(who, says)})) AS first
RETURN CASE scenes WHEN 1 THEN 'once' ELSE 'often' END AS variant, first.slip.scene AS scene,
  first.who + ' ' + spelling AS cause, spelling, first.usual AS usual, scenes, [first.slip, first.name] AS evidence

/* examples
- story: Katherine becomes Catherine, and stays so.
  entities: [{id: kate, kind: character, name: Katherine Roe}]
  scenes:
    - {id: one, prose: "The door was opened by Katherine.\n", facts: [acts kate]}
    - {id: two, prose: "It was late when Catherine came down.\n", facts: [acts kate]}
    - {id: three, prose: "\"No,\" said Catherine.\n", facts: [acts kate]}
  reports: [two]
- story: Quill loses a letter, in a scene that nobody has read into facts.
  scenes: [{id: one, prose: "Miss Quill shut the sluice. Nobody thanked Miss Quil.\n"}]
  reports: [one]
- story: The other spelling is an alias.
  entities: [{id: dora, aliases: [Dorah]}]
  scenes: [{id: one, prose: "Dora sat. Her mother wrote it Dorah.\n", facts: [acts dora]}]
  reports: []
- story: One sentence has both, so they are two people.
  scenes: [{id: one, prose: "Dora had a cousin, Dara, in the town.\n", facts: [acts dora]}]
  reports: []
- story: A like name is in a scene that has nothing to do with her.
  scenes: [{id: one, prose: "Bram sold the flour to Dara.\n", facts: [acts bram]}]
  reports: []
- story: The family is spoken of in the plural.
  scenes: [{id: one, prose: "Ada Quill paid. All Quills pay.\n", facts: [acts ada]}]
  reports: []
*/
