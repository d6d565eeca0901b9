where: inn
pov: piet
summary: A week of rain raises the Sele; Piet puts off leaving until after the inquiry.
facts:
  - {fact: acts, who: piet}
  - {fact: acts, who: dunnock}
  - {fact: acts, who: tull}
