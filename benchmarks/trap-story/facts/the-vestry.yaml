where: church
pov: oda
summary: Mr Amory, the vicar, offers to search the parish chest for the ferry's charter, which might oblige the county to
  pay compensation.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: amory}
