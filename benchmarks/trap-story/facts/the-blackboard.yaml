where: schoolroom
pov: oda
summary: The county shows that the ferry loses money; Brack unexpectedly says that it has been worth more than it earned.
  The inquiry is adjourned for the weather.
facts:
  - {fact: acts, who: oda}
  - {fact: acts, who: lisle}
  - {fact: acts, who: brack}
  - {fact: acts, who: sayle}
