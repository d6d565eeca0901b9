where: inn
pov: piet
summary: Piet answers an advertisement for a fitter at Lincoln, giving the inn as his address.
facts:
  - {fact: acts, who: piet}
  - {fact: acts, who: dunnock}
