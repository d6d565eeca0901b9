where: wexcombe
pov: oda
summary: Mr Sayle, a Wexcombe solicitor, takes the ferry's case for a tenth of any award, and asks for a public inquiry.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: sayle}
