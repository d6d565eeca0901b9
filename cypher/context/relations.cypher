// The last word, as of now, on each relation that touches $keys. Kinship by birth holds in a flashback too.
WITH $now AS now
MATCH (who:Entity)-[tie:RELATES_TO]->(other:Entity)
WHERE who.story = $story AND (who.key IN $keys OR other.key IN $keys) AND NOT tie.stale
  AND (before(tie, now) OR (tie.told < now.told AND NOT tie.ends AND toLower(tie.relation) IN
    ['parent', 'mother', 'father', 'child', 'son', 'daughter', 'sibling', 'sister', 'brother', 'twin', 'cousin']))
  AND NOT EXISTS {
    MATCH (who)-[later:RELATES_TO]-(other)
    WHERE NOT later.stale AND later.ends <> tie.ends AND toLower(later.relation) = toLower(tie.relation)
      AND before(later, now) AND overtakes(later, tie)
  }
RETURN who.key AS who, other.key AS other, tie.relation AS relation, tie.ends AS ends, tie.told AS told,
  tie.scene AS scene, tie.quote AS quote
ORDER BY told DESC
