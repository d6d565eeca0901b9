chapters:
  - number: 8
    scenes:
      - id: the-cable
        goal: The guide cable must be spliced today. Oda and Piet go through who on the river could do it, by name, and get it done.
        pov: oda
        cast: [oda, piet]
        where: chain-shed
      - id: under-oath
        goal: Oda testifies. The Colonel asks for the exact date of the Great Flood and what the ferry did in it, and she answers without hesitating.
        pov: oda
        cast: [oda, lisle, sayle]
        where: schoolroom
      - id: missing
        goal: Sim has not been seen since morning. Judith dictates a full police description of him to Dunnock, with age, hair, eyes and marks.
        pov: judith
        cast: [judith, dunnock]
        where: inn
      - id: fog
        goal: Oda takes the ferry out in thick fog to search, signalling to the bank in the family's way, and Sim answers from the top of the pile-driver.
        pov: oda
        cast: [oda, piet, sim]
        where: ferry
      - id: debts
        goal: Oda calls on Brack to have out everything that lies between them, back to the forty-pound fine, and to settle who owes what to whom.
        pov: oda
        cast: [oda, brack]
        where: wexcombe
  - number: 9
    scenes:
      - id: the-tablet
        goal: Judith and Mr Amory settle the wording of a tablet for the bridge, which gives the day and year of the highest water.
        pov: judith
        cast: [judith, amory]
        where: church
      - id: the-portrait
        goal: Mr Amory tints a photograph of Sim for the Wexcombe paper, feature by feature, while the boy fidgets and corrects his colours.
        pov: sim
        cast: [sim, amory]
        where: church
      - id: well-wishers
        goal: The award has come. Piet and Dunnock list everyone who ever helped the ferry, with work or with money, and what each did, so as to invite them to a supper.
        pov: piet
        cast: [piet, dunnock]
        where: inn
      - id: keepsake
        goal: On the morning of his train, Oda gives Piet the thing of their father's that means most to the ferry.
        pov: oda
        cast: [oda, piet]
        where: ferry-house
      - id: all-hands
        goal: Everyone who has worked on the ferry or its cables is wanted for a photograph on deck. Oda places them by name and gives the signal to cross.
        pov: oda
        cast: [oda, judith, sim]
        where: ferry
