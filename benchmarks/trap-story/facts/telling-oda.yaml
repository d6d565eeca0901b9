where: ferry-house
pov: oda
summary: Judith tells Oda that the house must come down; Oda asks for the pear tree's height and shows her out.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: judith}
