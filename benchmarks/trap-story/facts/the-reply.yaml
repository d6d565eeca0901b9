where: inn
pov: piet
summary: Lincoln offers Piet a place from the first of November; Mrs Tull says that he must tell Oda.
facts:
  - {fact: acts, who: piet}
  - {fact: acts, who: dunnock}
  - {fact: acts, who: tull}
