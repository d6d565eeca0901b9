where: church
pov: oda
summary: London replies that its copy of the charter was burnt; Mr Amory crosses the river for the first time.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: amory}
