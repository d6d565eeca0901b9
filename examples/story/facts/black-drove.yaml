when: {date: 1953-11-16, time: "08:30"}
where: drove
pov: nance
summary: In the lorry Lubek gives Nance the red notebook and tells her what Wilf did for Ida. Forty-two pounds is still owed to the Growers.
facts:
  - {fact: acts, who: nance, quote: she had the door open before it had properly stopped.}
  - {fact: acts, who: lubek, quote: He drove out along Black Drove with both hands on the wheel.}
  - {fact: gets, who: nance, what: notebook, quote: He took off the cap and gave her the red notebook.}
  - {fact: mentioned, who: wilf, quote: in her father's upright figures}
  - {fact: learns, who: nance, what: added-weight, from: lubek, quote: '"He put fourteen stone on every load of Mrs Setchell," Lubek said.'}
  - {fact: uses, who: nance, what: notebook, quote: She turned the book over.}
  - {fact: thread, what: wilfs-account, status: developed, quote: '"Forty-two pounds," she said.'}
  - {fact: uses, who: nance, what: pipe, quote: she had got the pipe out of her pocket}
  - {fact: motif, what: empty-pipe, quote: running her thumb round the inside of the bowl.}
  - {fact: mentioned, who: ida, quote: She thinks he didn't like her.}
  - {fact: moves, who: lubek, to: setchell-farm, quote: I have to load there.}
read: {by: a language model, prose: "cc2d25ccc616", marks: 1693f2 19fbd3 21b08d 367aa0 3cbb8c 503c04 599f6c 66d5c8 8edf86 ad0293 b8aa39 fda554}
