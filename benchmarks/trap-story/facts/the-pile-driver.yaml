where: meadow
pov: sim
summary: Ferris brings his pile-driver upriver before the inquiry; Sim is promised a ride and boasts of the peat.
facts:
  - {fact: acts, who: sim}
  - {fact: acts, who: ferris}
