// cut-off
// A scene's prose ends in mid-sentence, with no dash or ellipsis, and the next scene does not take the sentence up.
// warning: The scene ends in mid-sentence.
// remedy: Finish the sentence. If it is meant to break off, end it with a dash or an ellipsis.

// The projection finds the passage.
MATCH (scene:Scene)-[slip:MARRED]->()
WHERE scene.story = $story AND slip.blemish = 'cut-off'
  AND NOT EXISTS { MATCH (scene)-[:NEXT]->()-[rest:MARRED]->() WHERE rest.blemish = 'runs-on' }
RETURN slip.scene AS scene, '' AS cause, [cite(slip)] AS evidence

/* examples
- story: A draft stops where the model ran out of room.
  scenes: [{id: flood, prose: "The water was over the sill. Ada ran for the sluice, and the\n"}]
  reports: [flood]
- story: She is interrupted.
  scenes: [{id: flood, prose: "The water was over the sill. Ada ran for the—\n"}]
  reports: []
- story: The scene ends with a letter's signature.
  scenes: [{id: letter, prose: "Come at once. The mill is sold.\n\nYour loving sister,\nDora\n"}]
  reports: []
- story: The next scene finishes the sentence.
  scenes:
    - {id: flood, prose: "The water was over the sill. Ada ran for the sluice, and the\n"}
    - {id: waking, prose: "next thing she knew was the ceiling.\n"}
  reports: []
*/
