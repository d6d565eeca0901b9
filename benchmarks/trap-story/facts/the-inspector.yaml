where: landing
pov: oda
summary: The inspector, Colonel Lisle, arrives a day early and unannounced, and crosses in the spate.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: lisle}
  - {fact: acts, who: piet}
