chapters:
  - number: 8
    scenes:
      - id: the-station-clock
        goal: Three days before the train, the station's English clock stops. Amalia and Bruno go through who on the line understands clocks, by name, settle whose job it should be, and get it going.
        pov: amalia
        cast: [amalia, bruno]
        where: station
      - id: the-speech
        goal: Marta drafts her speech for the reopening. She asks Amalia for the exact day, month and year on which the very first train reached Ojo Seco, and Amalia answers without hesitating.
        pov: marta
        cast: [marta, amalia]
        where: school
      - id: the-program
        goal: The children will sing the "Zamba of the Salt" for the train. Pili, lettering the program, wants a name to put under the title, and she and Amalia talk over where the song came from and what to print.
        pov: pili
        cast: [pili, amalia]
        where: station
      - id: a-new-document
        goal: Esteban registers as a resident of Ojo Seco. Paz types the form and reads out each entry as he looks him over, with age, height, hair and color of eyes.
        pov: paz
        cast: [paz, esteban]
        where: police-post
      - id: the-cinema
        goal: The train has come, with cement to spare. Amalia and Yamil consider rebuilding the old cinema, and go over how it came to burn, who or what was to blame, and what must be done differently.
        pov: amalia
        cast: [amalia, yamil]
        where: store
  - number: 9
    scenes:
      - id: the-shoulder
        goal: Four days before the wedding, with Irene out at the company's camp, Darío falls off his new roof and puts his shoulder out. Nilda and Amalia think who in town has the hands for bones, and get it put back.
        pov: nilda
        cast: [nilda, amalia, dario]
        where: station
      - id: the-cross
        goal: On the eve of the wedding Amalia and Nilda repaint the weathered cross of Rubén, Nilda's father. Amalia dictates the inscription, with the full date of his death, and Nilda letters it.
        pov: amalia
        cast: [amalia, nilda]
        where: cemetery
      - id: dressing-the-bride
        goal: Amalia dresses Nilda for the wedding in the grandmother's brown shawl. She wants it worn and fastened just as the grandmother wore it, with the family's finery, and they get it done.
        pov: amalia
        cast: [amalia, nilda]
        where: station
      - id: the-first-dance
        goal: At the wedding feast in the engine shed the radio's batteries give out. Bruno is called on to make the music himself, as he did at parties in the old days, and he gets the couple through their first dance.
        pov: bruno
        cast: [bruno, nilda, dario]
        where: shed
      - id: distinguishing-marks
        goal: Before they leave for Posadas, Irene examines Tadeo with his shirt off for the chest hospital's admission form, and enters any marks he was born with, giving their color and exact place.
        pov: irene
        cast: [irene, tadeo]
        where: clinic
