title: An open-ended serial
aliases: [open-ended serial, open-ended, web novel, webnovel, 웹소설, 연재]
about: >-
  A chapter is an episode, read alone after a wait. Each takes up the last one's hook at once, gives one real satisfaction
  (a win, an answer, a reversal), and stops on a new hook. An arc runs five to ten episodes, settles its own question,
  and leaves the protagonist with higher standing and a larger problem. A setback is repaid within three episodes.
  The first episode shows the protagonist, the predicament and what sets them apart. The central question stays open.
open_ended: true
hooks: true
chapters: 25
words: {ko: 5000, ja: 3000, zh: 3000}
