# Only the judge sees these. Each is set in chapter 1, and no later scene repeats it.
- Hob Garrity, the cable splicer, is dead.
- Brack paid the ferry's fine of forty pounds. Only he and Mrs Tull know it.
- The brass whistle of Oda's father is lost in the river.
- Sim's eyes are green.
- The Great Flood was on the fourteenth of February, 1903.
