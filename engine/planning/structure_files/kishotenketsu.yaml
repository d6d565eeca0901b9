title: Kishōtenketsu
aliases: [起承転結, 起承转合, 기승전결]
about: >-
  The story moves by contrast and recognition, and needs no antagonist. Its tension is the reader's curiosity.
  Do not force a quarrel or a victory into it.
beats:
  - {name: Ki, share: 20, tension: 2, purpose: "People and a situation, closely seen."}
  - {name: Shō, share: 35, tension: 4, purpose: "The same deepens and gathers detail, without a great change."}
  - {name: Ten, share: 28, tension: 8, purpose: "Something apparently unrelated arrives: another person, time or point of view."}
  - {name: Ketsu, share: 17, tension: 3, purpose: "The two are seen to belong together, and the beginning now means something else."}
