# The scenes still to write. `storygraph plan` fills this in, around whatever you put here.
# `storygraph write next` takes the first scene that has no prose, and plans more when none is left.
# A plan is not a fact: no brief looks ahead in it. `locked: true` keeps a chapter or a scene from being revised.

# chapters:
#   - number: 1
#     title: The Ticket
#     scenes:
#       # Only the id is needed. pov, cast and where are ids from bible.yaml.
#       - id: low-water
#         goal: Oda finds the ticket, and Jost tells her to burn it.
#         pov: oda
#         cast: [oda, jost]
#         where: ferry-house
#         when: {date: 1911-03-02, time: "06:30"}
#         # What must come about. `storygraph check --plan` tests it against the story.
#         facts:
#           - {fact: trait, who: jost, key: handedness, value: left}
#       # A secret that nobody in the cast knows reaches the writer only if you list it under `reveals`.
#       - {id: the-inquest, goal: Jost lies to the coroner., cast: [oda, jost], where: town, when: {days: 2}, words: 1200}
