where: inn
pov: oda
summary: Oda starts a petition against the bridge at the Eel's Foot; Dunnock signs it and the rival one too.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: dunnock}
  - {fact: acts, who: piet}
