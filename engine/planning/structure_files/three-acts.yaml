title: Three acts
aliases: [three act, 3 acts, 3 act]
about: Someone is drawn into a struggle, is changed by it, and settles it by a choice that they could not have made at first.
beats:
  - {name: Setting out, share: 12, tension: 3, purpose: "A life with a crack in it, and the event that forces the crack."}
  - {name: Commitment, share: 13, tension: 5, purpose: "The easy ways out fail, and a choice is made that cannot be taken back."}
  - {name: Complications, share: 20, tension: 6, purpose: "The old methods are tried on the new trouble. Each gain has a price."}
  - {name: Midpoint, share: 10, tension: 8, purpose: "A discovery or a false victory changes what the struggle is about."}
  - {name: Undoing, share: 20, tension: 7, purpose: "The opposition answers, and the protagonist's own fault costs what they most feared to lose."}
  - {name: Climax, share: 18, tension: 10, purpose: "The want and the need collide, and the protagonist decides the matter."}
  - {name: Aftermath, share: 7, tension: 3, purpose: "What it cost, and how life stands now."}
