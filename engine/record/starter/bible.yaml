# What stands as the story opens. Remove the # from the lines below to try them, and write your own.
# An id is lower-case words joined by hyphens. Inside { }, put text that holds a comma in quotes.

# entities:
#   # The kinds: character, place, object, group, event, thread, secret, motif, lore.
#   - {id: oda, kind: character, name: Oda Brandt, aliases: [Oda], description: "The ferryman's daughter, aged twenty."}
#   - {id: jost, kind: character, name: Jost Brandt}
#   - {id: island, kind: place, name: the island}
#   - {id: ferry-house, kind: place, name: the ferry house, inside: island}
#   - {id: town, kind: place, name: the town}
#   - {id: punch, kind: object, name: the ticket punch}
#   # known_by: the only ones who know it untold. reveal_in: the first chapter in which the reader may.
#   - {id: night-crossing, kind: secret, name: Jost crossed that night, known_by: [jost], reveal_in: 3}
#   # due: the chapter by whose end it is settled.
#   - {id: who-drowned, kind: thread, name: Who the drowned man was, importance: major, due: 4}
#
# routes:
#   - {between: [island, town], hours: 2}
#
# facts:
#   # facts/README.md lists the kinds of fact.
#   - {fact: relates, who: jost, to: oda, as: parent}
#   - {fact: trait, who: oda, key: eye colour, value: grey}
#   - {fact: gets, who: jost, what: punch}
