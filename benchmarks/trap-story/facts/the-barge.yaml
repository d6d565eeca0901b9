where: meadow
pov: judith
summary: Ferris's barge drags its moorings in the flood and fouls the ferry's guide cable before it is secured.
facts:
  - {fact: acts, who: judith}
  - {fact: acts, who: ferris}
  - {fact: acts, who: oda}
