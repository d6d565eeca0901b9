when: {date: 1953-11-18, time: "09:00"}
where: scale-house
pov: nance
summary: Nance will not sign that her father drank, and gives Cyril back his ring. Osgood passes the weighbridge but wants every book on the thirtieth. Nance takes over the weighing.
entities:
  - id: stamping
    kind: event
    name: the stamping of the weighbridge
    description: Osgood strikes the crown into the lead plug, and the yard may open.
facts:
  - {fact: acts, who: cyril, quote: He put it on the desk in the scale house on Wednesday morning}
  - {fact: acts, who: nance, quote: She read it to the end.}
  - {fact: mentioned, who: wilf, quote: He had spelt her father's name Wilfred}
  - {fact: relates, who: nance, to: cyril, as: engaged, ends: true, quote: "I shan't be marrying you, Cyril."}
  - {fact: gets, who: cyril, what: ring, quote: But he picked up the ring}
  - {fact: acts, who: osgood, quote: Osgood came at eleven.}
  - {fact: happens, what: stamping, quote: struck the crown into the lead plug}
  - {fact: causes, what: weight-test, to: stamping, quote: I should have done that last week}
  - {fact: thread, what: reopening, status: resolved, quote: the weighbridge was lawful again.}
  - {fact: thread, what: wilfs-account, status: developed, quote: "I'll want the ticket books on the thirtieth, back to the war."}
  - {fact: acts_on, who: nance, what: added-weight, quote: '"They''re all black," Nance said.'}
  - {fact: motif, what: sweeping, quote: "She fetched the broom and swept the plate, from the middle outwards"}
  - {fact: acts, who: lubek, quote: Lubek drove on and climbed down.}
read: {by: a language model, prose: "7e943c00390c", marks: 075518 211aa6 33921e 39fd42 46570f 699c35 776849 9d90c1 a3d5c8 aaac68 acd557 b7e26c c9f4a1 ce7174 db9d69}
