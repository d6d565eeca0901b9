entities:
  - id: nance
    kind: character
    name: Nance Garrod
    aliases: [Nance, Miss Garrod]
    description: The weighman's daughter and his clerk since she was fifteen; blunt, and quick at sums.
  - id: wilf
    kind: character
    name: Wilf Garrod
    aliases: [Wilf, Mr Garrod]
    description: Weighman to the Sallow End Growers; exact, teetotal and sparing of words.
  - id: lubek
    kind: character
    name: Lubek
    description: A Polish ex-soldier who drives the Growers' lorry; dry, loyal, and short of English.
  - id: ida
    kind: character
    name: Ida Setchell
    aliases: [Ida, Mrs Setchell]
    description: A proud widow who works nineteen wet acres by herself.
  - id: cyril
    kind: character
    name: Cyril Peck
    aliases: [Cyril]
    description: Secretary to the Growers; careful of money and of his own position.
  - id: osgood
    kind: character
    name: Osgood
    description: The county inspector of weights and measures; stooped, courteous and thorough.

  - id: growers
    kind: group
    name: the Sallow End Growers
    aliases: [the Growers]
    description: A co-operative of sixty-one sugar beet farmers, each paid by weight.

  - id: sallow-end
    kind: place
    name: Sallow End
    description: A fen village with a chapel, a pub and a railway siding.
  - id: yard
    kind: place
    name: the Growers' yard
    inside: sallow-end
    description: Heaps of beet, an office, and the iron plate of the weighbridge.
  - id: scale-house
    kind: place
    name: the scale house
    inside: yard
    description: A hut beside the weighbridge, with the beam, a desk, a stove and a ticket window.
  - id: garrod-house
    kind: place
    name: the Garrods' house
    inside: sallow-end
    description: A cottage with six chairs, whose garden backs on to the yard.
  - id: drove
    kind: place
    name: Black Drove
    description: A raised road across the peat, and the low farms along it.
  - id: setchell-farm
    kind: place
    name: the Setchell farm
    inside: drove
    description: Nineteen acres and a house with a flood line at the bedroom sills.

  - id: notebook
    kind: object
    name: the red notebook
    description: A pocket book in Wilf's figures, the only book in the yard that is not black.
  - id: pipe
    kind: object
    name: Wilf's pipe
    description: A pipe that has held no tobacco for six years.
  - id: ring
    kind: object
    name: the engagement ring
    description: Cyril's choice, with one small stone.

  - id: flood
    kind: event
    name: the flood of 1947
    when: {date: March 1947}
    description: The river bank gave way in the night, and Ida's husband drowned.

  - id: added-weight
    kind: secret
    name: Wilf added fourteen stone to every load of Ida's beet
    known_by: [wilf, lubek]
    description: It was the weight of her husband, who took Wilf's turn on the bank. Wilf was paying it back.
  - id: letter-writer
    kind: secret
    name: Ida wrote the unsigned letter
    known_by: [ida]
    reveal_in: 5
    description: Wilf always hid the beam from her, so she believed that he was giving her short weight.

  - id: empty-pipe
    kind: motif
    name: the empty pipe
    description: Handled in place of saying something.
  - id: sweeping
    kind: motif
    name: sweeping the plate
    description: Whoever takes the broom takes on the weighbridge.

routes:
  - {between: [sallow-end, drove], hours: 0.25}

facts:
  - {fact: relates, who: wilf, to: nance, as: parent}
  - {fact: relates, who: nance, to: cyril, as: engaged}
  - {fact: relates, who: lubek, to: wilf, as: friend}
  - {fact: relates, who: ida, to: growers, as: member}
  - {fact: trait, who: wilf, key: handedness, value: left}
  - {fact: trait, who: lubek, key: birthplace, value: Poland}
  - {fact: gets, who: wilf, what: notebook}
  - {fact: gets, who: wilf, what: pipe}
  - {fact: gets, who: nance, what: ring}
