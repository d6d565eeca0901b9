// stale-fact
// A fact's quote is no longer in the prose. Such a fact accuses nobody, and still excuses.
// warning: The prose no longer holds the quote of {count}.
// remedy: Run `storygraph sync` to read the scene again, or correct the quote or delete the fact.
MATCH (subject:Entity)-[fact]->()
WHERE subject.story = $story AND fact.stale AND type(fact) <> 'TELLS'
WITH fact ORDER BY fact.told
WITH fact.scene AS scene, collect(cite(fact)) AS evidence
RETURN scene, '' AS cause, evidence,
  CASE size(evidence) WHEN 1 THEN 'a fact' ELSE toString(size(evidence)) + ' facts' END AS count

/* examples
- story: The sentence in which she acts has been cut.
  scenes: [{id: one, prose: Nobody came., facts: [{fact: acts, who: ada, quote: Ada came in.}]}]
  reports: [one]
- story: It has only been put in italics.
  scenes: [{id: one, prose: "Ada *came* in.", facts: [{fact: acts, who: ada, quote: Ada came in.}]}]
  reports: []
*/
