chapters:
  - number: 1
    title: Gross
    tension: 4
    summary: An unsigned letter brings the inspector, and Wilf dies proving that his weighbridge is true.
  - number: 2
    title: Tare
    tension: 3
    summary: Wilf is buried and slandered; six years earlier, he weighs the first load after the flood.
  - number: 3
    title: Net
    tension: 5
    summary: Nance reads the red notebook, breaks with Cyril, and takes her father's place at the beam.
  - number: 4
    title: Carried Forward
    tension: 4
    scenes:
      - id: the-stove
        goal: Nance wants to burn the red notebook in the stove, and Lubek talks her into keeping it.
        pov: nance
        cast: [nance, lubek]
        where: scale-house
        when: {date: 1953-11-19}
      - id: thirty-one-pounds
        goal: Cyril counts out Nance's thirty-one pounds and tries to find out what she wants it for.
        pov: nance
        cast: [nance, cyril]
        where: garrod-house
        when: {date: 1953-11-20}
  - number: 5
    title: Balance
    tension: 7
    scenes:
      - id: the-pillowcase
        goal: Nance takes back the pillowcase, sees ruled pencil lines on Ida's jam labels, and hears who wrote the letter.
        pov: nance
        cast: [nance, ida]
        where: setchell-farm
        when: {date: 1953-11-29}
        reveals: [letter-writer]
      - id: the-thirtieth
        goal: Osgood comes for the books, and Nance lays the red notebook and forty-two pounds on top of them.
        pov: nance
        cast: [nance, osgood, lubek]
        where: scale-house
        when: {date: 1953-11-30}
