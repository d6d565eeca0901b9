where: ferry
pov: piet
summary: Piet starts teaching Judith and Sim to run the engine, so that the ferry can go on without him.
facts:
  - {fact: acts, who: piet}
  - {fact: acts, who: sim}
  - {fact: acts, who: judith}
