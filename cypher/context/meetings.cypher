// Which of $keys have met one another by now, under their own names.
WITH $now AS now
MATCH (who:Character)-[meeting:MEETS]->(other:Character)
WHERE who.story = $story AND who.key IN $keys AND other.key IN $keys AND NOT meeting.stale AND before(meeting, now)
  AND meeting.pair IN [who.key + ' ' + other.key, other.key + ' ' + who.key]
RETURN who.key AS who, other.key AS other, meeting.told AS told
ORDER BY told
