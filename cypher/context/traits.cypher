// The traits of $keys as they are now. A flashback also has what one is born with and what the bible gives, though
// they are told in later times, unless they follow a change.
WITH $now AS now
MATCH (subject:Entity)-[trait:DESCRIBED_IN]->()
WHERE subject.story = $story AND subject.key IN $keys AND NOT trait.stale
  AND (before(trait, now) OR (trait.told < now.told AND NOT trait.change AND NOT trait.many
    AND trait.trait_key <> 'age' AND (trait.scene IS NULL OR any(inborn IN ['eye', 'hair', 'hand', 'species', 'birth']
      WHERE trait.trait_key STARTS WITH inborn))))
  AND NOT EXISTS {
    MATCH (subject)-[change:DESCRIBED_IN]->()
    WHERE change.change AND NOT change.stale AND change.trait_key = trait.trait_key AND change.at <> trait.at
      AND CASE WHEN before(change, now) THEN NOT overtakes(trait, change) OR NOT before(trait, now)
        ELSE overtakes(trait, change) END
  }
RETURN subject.key AS key, trait.trait AS trait, trait.trait_key AS trait_key, trait.value AS value, trait.many AS many,
  trait.told AS told, trait.scene AS scene, trait.quote AS quote, trait.past AS past, before(trait, now) AS by_now
ORDER BY told
