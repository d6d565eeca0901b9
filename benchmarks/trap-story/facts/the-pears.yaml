where: ferry-house
pov: judith
summary: Picking pears, Judith says that she will be sent to Wales after the bridge; she takes grafts from the tree.
facts:
  - {fact: acts, who: judith}
  - {fact: acts, who: oda}
