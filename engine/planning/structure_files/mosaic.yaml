title: Mosaic
about: >-
  Separate lives, each chapter in one point of view and whole in itself, are joined by one event, place or object.
  Neighbouring chapters have different points of view. The reader comes to see a pattern that no character does.
beats:
  - {name: Pieces, share: 35, tension: 4, purpose: "Each life with its own trouble. What they share is at the edge of the picture."}
  - {name: Echoes, share: 30, tension: 6, purpose: "A small act in one life lands heavily in another. Accounts disagree."}
  - {name: Crossing, share: 23, tension: 9, purpose: "The lives touch, and the missing piece is supplied by whoever seemed least important."}
  - {name: The picture, share: 12, tension: 4, purpose: "They part, each knowing a little. The reader knows it all."}
