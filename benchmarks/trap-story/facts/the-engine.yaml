where: ferry
pov: piet
summary: The ferry's engine cracks a cylinder liner; a new one costs eighteen pounds, and the Renns have seven.
facts:
  - {fact: acts, who: piet}
  - {fact: acts, who: oda}
