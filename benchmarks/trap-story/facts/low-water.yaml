where: ferry
pov: oda
summary: In the August drought the ferry grounds; Judith finds a channel with her levels, and she and Oda speak again.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: piet}
  - {fact: acts, who: judith}
  - {fact: acts, who: sim}
