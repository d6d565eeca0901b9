# The contradiction that the demo plants in a copy of the story: Wilf died in 1.2, and here he speaks in 3.2.
scene: the-stamp
paragraph: >-
  Wilf came in from the yard and shook the rain off his cap. "Let that settle before you write it," Wilf said,
  and he reached past her for the kettle.
fact:
  fact: acts
  who: wilf
  quote: '"Let that settle before you write it," Wilf said'
