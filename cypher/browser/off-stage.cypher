// Off stage longest
WITH null AS chapter // Put a chapter's number here. null is the story so far.
WITH (coalesce(chapter, 99999) + 1) * 100000000 AS cutoff
MATCH (who:Character)-[act:ACTS_IN]->(scene:Scene)
WHERE who.story = $story AND act.told < cutoff AND shown(act) AND NOT EXISTS {
  MATCH (who)-[death:DIES_IN]->()
  WHERE death.told < cutoff AND NOT death.stale AND NOT EXISTS {
    MATCH (who)-[revival:REVIVES_IN]->()
    WHERE revival.told < cutoff AND overtakes(revival, death)
  }
}
WITH who, act, scene ORDER BY act.told
WITH who, count(DISTINCT scene.id) AS scenes, last(collect({told: act.told, scene: scene.name, quote: act.quote})) AS latest
WITH who, scenes, latest ORDER BY latest.told
RETURN who.name AS who, scenes, latest.scene AS last_seen, coalesce(latest.quote, '') AS passage
