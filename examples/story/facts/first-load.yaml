when: {date: 1947-10-22, flashback: true}
where: scale-house
pov: lubek
summary: Six years earlier, Lubek sees Wilf add the weight of Ida's drowned husband to her load, and give up tobacco to pay for it.
entities:
  - id: first-ticket
    kind: event
    name: the first ticket after the flood
    description: Wilf weighs the first load off the Setchell farm in October 1947.
facts:
  - {fact: acts, who: lubek, quote: "He drove on to the plate, climbed down as he had been taught"}
  - {fact: acts, who: wilf, quote: "He ran the poise along until the beam floated, and then he stood looking out at the lorry."}
  - {fact: mentioned, what: flood, quote: That was my turn on the bank that night}
  - {fact: happens, what: first-ticket, quote: Wilf had put up his left hand and moved the poise.}
  - {fact: causes, what: flood, to: first-ticket, quote: "He said, you stop in the warm."}
  - {fact: revealed, what: added-weight, quote: "Wilf wrote the ticket from it as it lay, fourteen stone more than there was."}
  - {fact: acts_on, who: lubek, what: added-weight, quote: '"I was looking at stove," he said.'}
  - {fact: uses, who: wilf, what: notebook, quote: "He turned past the pigeons, wrote the date, and worked a short sum"}
  - {fact: thread, what: wilfs-account, status: developed, quote: "But who pays?"}
  - {fact: motif, what: empty-pipe, quote: put it back between his teeth empty.}
  - {fact: acts_on, who: wilf, what: added-weight, quote: Wilf took a step to the right and stood with his back to her}
  - {fact: acts, who: ida, quote: '"Morning, Wilf," Ida said.'}
read: {by: a language model, prose: "0032db6938f1", marks: 01339d 16ca9d 2ab559 6633b8 66fdcd 6775d8 757a06 acff20 d055c8 ec72c0 f2bbe3 f69ec8 fa2930 ff2d70}
