where: ferry-house
pov: oda
summary: Oda finds the Lincoln letter in Piet's cap; they quarrel, and she tells him to go.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: piet}
