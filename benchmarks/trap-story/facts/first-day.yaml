where: schoolroom
pov: judith
summary: On the inquiry's first day Judith testifies that the bridge is needed, and that her survey relied on the Renns'
  knowledge.
facts:
  - {fact: acts, who: judith}
  - {fact: acts, who: lisle}
  - {fact: acts, who: sayle}
  - {fact: acts, who: brack}
