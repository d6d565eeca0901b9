where: schoolroom
pov: tull
summary: At the harvest supper the town sits divided; Sayle announces the inquiry for October.
facts:
  - {fact: acts, who: tull}
  - {fact: acts, who: amory}
  - {fact: acts, who: brack}
  - {fact: acts, who: sayle}
