where: inn
pov: oda
summary: Ferris, the contractor, offers Oda three hundred pounds to withdraw her objection; she refuses.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: dunnock}
  - {fact: acts, who: ferris}
