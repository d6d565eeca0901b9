title: In medias res
about: >-
  The book opens in the thick of a later crisis, goes back to show how it came about, and then passes it.
  The opening is a flash-forward. It withholds the outcome, and what it shows must still hold when the story catches up.
beats:
  - {name: The crisis, share: 8, tension: 8, purpose: "The middle of things, unexplained, raising a question that only the past can answer."}
  - {name: Before, share: 22, tension: 3, purpose: "The same people earlier, so unlike what we saw that we must know what happened."}
  - {name: The road there, share: 35, tension: 6, purpose: "Choice by choice, the details of the opening fall into place."}
  - {name: The crisis again, share: 12, tension: 9, purpose: "The story catches up. It does not replay the opening: it shows what the reader misread in it."}
  - {name: Beyond, share: 17, tension: 10, purpose: "The outcome, of which the opening gave no promise."}
  - {name: Aftermath, share: 6, tension: 3, purpose: "What is left."}
