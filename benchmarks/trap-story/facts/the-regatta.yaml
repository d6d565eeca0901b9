where: landing
pov: oda
summary: At the regatta the ferry serves as grandstand; Brack falls in off the greasy pole and Oda fishes him out.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: piet}
  - {fact: acts, who: brack}
  - {fact: acts, who: dunnock}
