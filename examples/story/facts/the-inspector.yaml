when: {date: 1953-11-09, time: "10:00"}
where: scale-house
pov: nance
summary: Osgood brings an unsigned letter about the weights and closes the weighbridge. Nance sees her father pass Lubek a red notebook.
entities:
  - id: letter
    kind: object
    name: the unsigned letter
    description: Half a sheet in capitals, which says that the weights at Sallow End are not right.
  - id: closure
    kind: event
    name: the closing of the weighbridge
    description: Osgood stops all weighing at the height of the beet season.
  - id: reopening
    kind: thread
    name: Will the weighbridge be passed and opened again?
    importance: minor
  - id: who-wrote
    kind: thread
    name: Who wrote the letter?
    due: 5
  - id: wilfs-account
    kind: thread
    name: What is in the red notebook, and who will answer for it?
facts:
  - {fact: acts, who: wilf, quote: He was sweeping it when the county van turned in at the gate.}
  - {fact: motif, what: sweeping, quote: Wilf swept up to its front wheel and waited.}
  - {fact: acts, who: cyril, quote: Cyril Peck was already crossing from the office with a ledger held over his hair.}
  - {fact: acts, who: osgood, quote: '"We''ve had a letter," Osgood said.'}
  - {fact: uses, who: osgood, what: letter, quote: He laid it on the desk.}
  - {fact: acts, who: nance, quote: '"Who sent it?" said Nance.'}
  - {fact: thread, what: who-wrote, status: introduced, quote: '"Who sent it?" said Nance.'}
  - {fact: motif, what: empty-pipe, quote: There had been no tobacco in it for six years.}
  - {fact: trait, who: wilf, key: eye colour, value: grey, quote: He read the letter through with his grey eyes half shut}
  - {fact: happens, what: closure, quote: "Until I've stamped it, nothing goes over."}
  - {fact: thread, what: reopening, status: introduced, quote: "Until I've stamped it, nothing goes over."}
  - {fact: gets, who: lubek, what: notebook, quote: He took a red notebook out of his waistcoat and passed it in to Lubek}
  - {fact: acts, who: lubek, quote: Lubek looked straight ahead through the windscreen and put it under his cap.}
  - {fact: thread, what: wilfs-account, status: introduced, quote: She knew every book in that yard.}
  - {fact: trait, who: wilf, key: handedness, value: left, quote: '"He''s left-handed," Nance said.'}
read: {by: a language model, prose: "9179c479298c", marks: 031e34 0a17e5 12a8de 2c053c 2cbab8 2cdc82 2efdac 31567f 32ec4b 5da3cb 63ef70 7126ca 75cf1d 777e58 c67b7d c92474 d6c145 e0b976 f443b0 f4d46a f96f85}
