where: church
pov: oda
summary: Mr Amory finds the charter inside the bassoon; mice have eaten the clause that names the heirs.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: amory}
