where: landing
pov: oda
summary: Oda and Piet make a night crossing for the doctor when Brack's housekeeper is taken ill; brother and sister make
  peace.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: piet}
  - {fact: acts, who: brack}
