where: inn
pov: oda
summary: Sayle rehearses the witnesses, who contradict one another; he says that Oda herself must carry the case.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: sayle}
  - {fact: acts, who: dunnock}
