// repeated-passage
// Forty or more words in a row repeat an earlier scene's, whatever their case and punctuation.
// warning: {percent}% of this scene ({words} words) repeats earlier scenes, most of it {1}.
// remedy: Cut or rewrite the repeated passages.

// The projection finds the runs.
MATCH (scene:Scene)-[repeat:REPEATS]->(source:Scene)
WHERE scene.story = $story AND NOT repeat.reworded
RETURN repeat.scene AS scene, '' AS cause, repeat.percent AS percent, repeat.words AS words,
  [cite(repeat),
   {scene: source.key, file: source.file, line: repeat.source_line, quote: repeat.source_quote, told: source.told,
    says: 'the original'}] AS evidence

/* examples
- story: A paragraph comes back word for word.
  scenes:
    - id: one
      prose: &paragraph >-
        The race ran high that week, brown with the hills, and brought down hurdles, a gate, two ewes and the door of
        somebody's privy, all of which Bram hooked out in turn and laid on the bank in order of value, saying nothing.
    - {id: two, prose: *paragraph}
  reports: [two]
- story: A refrain of a line or two comes back.
  scenes:
    - {id: one, prose: "The wheel turned, and the water went under it, and that was the whole of the law."}
    - {id: two, prose: "The wheel turned, and the water went under it, and that was the whole of the law."}
  reports: []
*/
