where: ferry-house
pov: oda
summary: With the ferry stopped and the river still high, Oda, Piet and Judith spend Sunday indoors; the pears are ripe.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: piet}
  - {fact: acts, who: judith}
