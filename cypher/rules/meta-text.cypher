// meta-text
// English narration points to a chapter or a scene of the book by its number. Dialogue, headings, and talk of a book or
// a play within the story are left alone.
// warning: The narration speaks of the book's own chapters or scenes.
// remedy: Name the occasion as the characters would.

// The projection finds the passage.
MATCH (scene:Scene)-[slip:MARRED]->()
WHERE scene.story = $story AND slip.blemish = 'meta-text'
RETURN slip.scene AS scene, '' AS cause, [cite(slip)] AS evidence

/* examples
- story: She takes out the ledger from Chapter 3.
  scenes: [{id: audit, prose: "Ada took out the ledger from Chapter 3 and wiped it.\n"}]
  reports: [audit]
- story: The wheel stops, as in scene 33.
  scenes: [{id: audit, prose: "The wheel stopped, as in scene 33.\n"}]
  reports: [audit]
- story: She is reading a novel.
  scenes: [{id: evening, prose: "Ada took up her novel. The heroine had fainted in Chapter 3.\n"}]
  reports: []
- story: It is a heading, and something that Bram says.
  scenes: [{id: audit, prose: "# Chapter 3\n\n“It is all in chapter 3,” said Bram.\n"}]
  reports: []
*/
