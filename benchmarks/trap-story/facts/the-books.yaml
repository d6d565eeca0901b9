where: ferry-house
pov: oda
summary: The account books show that the ferry has lost money for six years; Oda decides to show them anyway.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: judith}
