where: meadow
pov: judith
summary: Judith's trial borings in Gannet's Meadow find peat where the pier was to stand; she takes Sim on as chain boy
  at sixpence a day.
facts:
  - {fact: acts, who: judith}
  - {fact: acts, who: sim}
