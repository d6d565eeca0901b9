// The appointments and deadlines that stand as of now, the latest made first.
WITH $now AS now
MATCH (event:Event)-[plan:SCHEDULED_IN]->(origin:Source)
WHERE event.story = $story AND NOT plan.stale AND before(plan, now)
  AND NOT EXISTS {
    MATCH (event)-[word:SCHEDULED_IN|CANCELLED_IN|HAPPENS_IN]->()
    WHERE before(word, now) AND overtakes(word, plan)
  }
WITH now, event, plan, origin
MATCH (scene:Scene)
WHERE scene.story = $story AND scene.told = now.told
RETURN event.key AS key, plan.says AS says, plan.scene AS scene, plan.quote AS quote, plan.told AS told,
  least_days(origin, scene) AS days, past_due(plan, origin, scene, 0) AS overdue
ORDER BY told DESC
