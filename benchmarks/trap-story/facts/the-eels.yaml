where: meadow
pov: sim
summary: Sim, setting eel lines, finds a boundary stone carved with a boat; Mr Amory thinks that it marks the ferry's ancient
  limits.
facts:
  - {fact: acts, who: sim}
  - {fact: acts, who: amory}
