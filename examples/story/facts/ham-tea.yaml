when: {date: 1953-11-14, time: "15:30"}
where: garrod-house
pov: nance
summary: At the funeral tea Nance overhears Cyril say, falsely, that Wilf drank. Ida brings a ham. Lubek sweeps the plate and keeps his distance.
entities:
  - id: ham
    kind: object
    name: the ham
    description: A whole ham in a pillowcase.
facts:
  - {fact: mentioned, who: wilf, quote: They buried him on the Saturday}
  - {fact: acts, who: nance, quote: Nance cut bread in the kitchen.}
  - {fact: thread, what: who-wrote, status: developed, quote: she had looked at each hand and wondered how it made its capitals.}
  - {fact: acts, who: cyril, quote: Cyril had the committee in the corner by the wireless.}
  - {fact: trait, who: wilf, key: drinking, value: secret drinker, mode: claimed, by: cyril, quote: '"Between ourselves, he drank," Cyril said.'}
  - {fact: trait, who: wilf, key: drinking, value: teetotal, past: true, quote: Her father had signed the pledge at twelve.}
  - {fact: acts, who: ida, quote: Ida Setchell came in sideways with something in a pillowcase.}
  - {fact: trait, who: ida, key: hair colour, value: white, quote: She was a small woman with white hair}
  - {fact: gets, who: nance, what: ham, quote: '"That''s a ham," she said.'}
  - {fact: motif, what: empty-pipe, quote: "She looked at the pipe, which Nance had stood in a jug on the windowsill"}
  - {fact: unaware, who: ida, what: added-weight, quote: I never had an ounce off Wilf Garrod that I hadn't dug for}
  - {fact: motif, what: sweeping, quote: "It was Lubek, in a borrowed black overcoat, sweeping the plate."}
  - {fact: acts, who: lubek, quote: "He touched his cap, and then kept his hand there"}
read: {by: a language model, prose: "0dd4d735272e", marks: 20854e 37ecc7 3b1ab5 44a714 5e4169 62cac2 7b935d 9edbb5 a761a0 bead69 bfb434 c984b8 d08338 e4af69 f824c5}
