when: {date: 1953-11-09, time: "14:00"}
where: yard
pov: nance
summary: Wilf carries two tons of test weights by himself. The weighbridge proves true to the pound, and he dies on it.
entities:
  - id: weight-test
    kind: event
    name: the test of the weighbridge
    description: Eighty iron weights are carried on to the plate by hand.
  - id: wilfs-death
    kind: event
    name: Wilf's death
    description: He collapses on the plate at ten to four.
facts:
  - {fact: acts, who: osgood, quote: '"I can send for somebody tomorrow," Osgood said.'}
  - {fact: acts, who: wilf, quote: Wilf hung his jacket on the gatepost.}
  - {fact: happens, what: weight-test, quote: "He carried them two at a time, to keep himself level."}
  - {fact: causes, what: closure, to: weight-test, quote: "And have them all say I'd a night to fiddle it?"}
  - {fact: acts, who: nance, quote: Nance wrote it down on a board in the doorway.}
  - {fact: acts, who: lubek, quote: Lubek came through them rolling his sleeves}
  - {fact: motif, what: sweeping, quote: He fetched the broom and swept the plate}
  - {fact: thread, what: reopening, status: developed, quote: It's true to the pound.}
  - {fact: mentioned, who: ida, quote: "Is that Ida Setchell's day tomorrow?"}
  - {fact: dies, who: wilf, quote: Wilf Garrod died on the weighbridge at ten to four}
  - {fact: happens, what: wilfs-death, quote: Wilf Garrod died on the weighbridge at ten to four}
  - {fact: causes, what: weight-test, to: wilfs-death, quote: Wilf Garrod died on the weighbridge at ten to four}
  - {fact: gets, who: nance, what: pipe, quote: Nance picked up the pipe and wiped it on her skirt and put it in her pocket.}
read: {by: a language model, prose: "f6df707d6892", marks: 20e37f 2cb9fd 3c870c 4fc8a4 5314ca 538110 5923c1 5b065b 8aa7e4 a67405 a9028b b9c29e cdb3d0 fc7f06 fcf0a9 fdee4a}
