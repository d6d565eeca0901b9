// kinship-paradox
// Someone becomes their own ancestor, through any number of generations.
// error: Someone would be their own ancestor: {chain}.
// remedy: Correct a relation. `as: parent` makes `who` the parent of `to`.

// The projection finds the circle and stores its steps.
MATCH (paradox:Paradox)-[step:RESTS_ON]->()
WHERE paradox.story = $story AND paradox.about = 'kinship'
WITH paradox, step ORDER BY step.step
WITH paradox, collect(cite(step)) AS evidence
RETURN paradox.scene AS scene, paradox.cause AS cause, paradox.name AS chain, evidence

/* examples
- story: A woman's grandson turns out to be her father.
  bible: [{fact: relates, who: ada, to: bram, as: mother}, {fact: relates, who: cole, to: bram, as: son}]
  scenes: [{id: will, facts: [{fact: relates, who: cole, to: ada, as: parent}]}]
  reports: [will]
- story: One tie is told from both ends.
  scenes:
    - {id: one, facts: [{fact: relates, who: ada, to: bram, as: parent}, {fact: relates, who: bram, to: ada, as: child}]}
  reports: []
*/
