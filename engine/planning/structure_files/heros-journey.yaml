title: The hero's journey
aliases: [hero journey, hero, monomyth]
about: Someone leaves the world they know, is remade by an ordeal, and brings something home. The other world need not be far away.
beats:
  - {name: The known world, share: 8, tension: 2, purpose: "Home, and what it lacks."}
  - {name: The call and its refusal, share: 10, tension: 4, purpose: "A summons, a good reason to refuse it, and help from someone who has gone before."}
  - {name: The threshold, share: 8, tension: 6, purpose: "A crossing, at a price, into a world with other rules."}
  - {name: Trials, share: 24, tension: 5, purpose: "The rules are learnt by breaking them. Allies and enemies are made."}
  - {name: The ordeal, share: 14, tension: 9, purpose: "The hero meets what they most fear, and something of them dies."}
  - {name: The reward, share: 9, tension: 4, purpose: "What was sought is won, and is not what it seemed."}
  - {name: The road back, share: 10, tension: 7, purpose: "Consequences give chase, and staying away is a temptation."}
  - {name: The last test, share: 11, tension: 10, purpose: "The change is proved where it costs most."}
  - {name: The return, share: 6, tension: 2, purpose: "Home, seen by someone who no longer quite fits it, and what they bring."}
