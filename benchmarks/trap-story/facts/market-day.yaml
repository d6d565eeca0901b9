where: landing
pov: oda
summary: On market day Brack times the ferry queue at fifty minutes; Mrs Tull's loaves go stale in it.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: brack}
  - {fact: acts, who: tull}
