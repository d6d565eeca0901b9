// Who is dead by now, and what is destroyed.
WITH $now AS now
MATCH (subject:Entity)-[ending:DIES_IN|DESTROYED_IN]->()
WHERE subject.story = $story AND NOT ending.stale AND before(ending, now)
  AND NOT EXISTS {
    MATCH (subject)-[mend:REVIVES_IN|RESTORED_IN]->()
    WHERE before(mend, now) AND NOT before(mend, ending) AND NOT (mend.past AND mend.told < ending.told AND ending.past)
  }
RETURN subject.key AS key, ending.verb AS verb, ending.past AS past, ending.told AS told
ORDER BY told, key
