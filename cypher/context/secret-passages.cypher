// Every passage that touches a secret, so that a brief can leave out the ones that would give it away.
MATCH (secret:Secret)-[fact]-()
WHERE secret.story = $story AND fact.scene IS NOT NULL AND NOT coalesce(fact.untold, false)
RETURN secret.key AS secret, fact.scene AS scene, fact.quote AS quote
UNION
MATCH (who:Entity)-[fact:CLAIMED_IN|IMAGINED_IN]->()
WHERE who.story = $story AND fact.scene IS NOT NULL AND fact.verb IN ['learns', 'acts_on', 'unaware', 'forgets']
UNWIND fact.about AS secret
RETURN secret, fact.scene AS scene, fact.quote AS quote
