where: wexcombe
pov: judith
summary: Judith tells Brack that the only sound line for the bridge runs through the Renns' house.
facts:
  - {fact: acts, who: judith}
  - {fact: acts, who: brack}
