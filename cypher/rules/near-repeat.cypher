// near-repeat
// Half or more of a scene, and a hundred words at least, is an earlier scene with a word changed here and there, so
// that no run is long enough for repeated-passage.
// warning: {percent}% of this scene ({words} words) is {1}, lightly reworded.
// remedy: Cut the scene, or write it afresh.

// The projection finds the phrases.
MATCH (scene:Scene)-[repeat:REPEATS]->(source:Scene)
WHERE scene.story = $story AND repeat.reworded
RETURN repeat.scene AS scene, '' AS cause, repeat.percent AS percent, repeat.words AS words,
  [cite(repeat),
   {scene: source.key, file: source.file, line: repeat.source_line, quote: repeat.source_quote, told: source.told,
    says: 'the original'}] AS evidence

/* examples
- story: A scene comes back with Cole for Bram.
  scenes:
    - id: one
      prose: &original >-
        The race ran high that week, brown with the hills, and brought down hurdles, a gate, two ewes and the door of
        somebody's privy, all of which Bram hooked out in turn and laid on the bank in order of value. Nobody came for
        them. By Friday the ewes had begun to swell, and Bram dug a pit behind the drying shed, in ground so wet that
        it filled as fast as he could empty it. The gate he kept. It was better than his own, and Bram hung it that
        same evening, by lantern, with the owner's mark turned to the wall and a sack over the latch.
    - id: two
      prose: >-
        The race ran high that week, brown with the hills, and brought down hurdles, a gate, two ewes and the door of
        somebody's privy, all of which Cole hooked out in turn and laid on the bank in order of value. Nobody came for
        them. By Monday the ewes had begun to swell, and Cole dug a pit behind the drying shed, in ground so wet that
        it filled as fast as he could empty it. The gate he kept. It was better than his own, and Cole hung it that
        same evening, by lantern, with the owner's mark turned to the wall and a sack over the latch.
  reports: [two]
- story: A scene opens by echoing another, and goes its own way.
  scenes:
    - {id: one, prose: *original}
    - id: two
      prose: >-
        The race ran high that week, brown with the hills, and brought down hurdles, a gate, two ewes and the door of
        somebody's privy. But it was another year, and nobody was there to hook them out.
  reports: []
*/
