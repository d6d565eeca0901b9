// trait-conflict
// A trait disagrees with one told earlier, and no change can lie between. Two values agree when one's words include the
// other's. In English, so do two wordings of one colour, scar or birthmark, unless they differ in hue, shade, side,
// number or part of the body. A conflict is an error for eye colour, hair colour, handedness, species, birthplace and
// whatever the bible gives.
// error fixed: {who}'s {trait} is “{value}” here, but “{other}” in {1}.
// warning loose: {who}'s {trait} is “{value}” here, but “{other}” in {1}.
// remedy: Correct a passage. Or give the fact `change: true` if the story changes it, or `many: true` if both hold.
MATCH (who:Entity)-[told:DESCRIBED_IN]->()
WHERE who.story = $story AND told.trait_key <> 'age'
WITH who, told.trait_key AS key, count(DISTINCT told.value) AS values,
  sum(CASE WHEN told.many THEN 1 ELSE 0 END) AS many, sum(CASE WHEN told.scene IS NULL THEN 1 ELSE 0 END) AS in_bible
WHERE values > 1 AND many = 0
MATCH (who)-[second:DESCRIBED_IN]->()
WHERE second.trait_key = key AND shown(second)
WITH who, key, in_bible, second
MATCH (who)-[first:DESCRIBED_IN]->()
WHERE first.trait_key = key AND first.told < second.told AND first.value <> second.value AND NOT first.stale
  AND NOT agree(first, second) AND (placed(first) OR before(first, second))
  AND NOT EXISTS {
    MATCH (who)-[change:DESCRIBED_IN]->()
    WHERE change.change AND change.trait_key = key
      AND (may_part(change, first, second) OR may_part(change, second, first))
  }
  // A slip is reported once, and going back to the right value is not another.
  AND NOT EXISTS {
    MATCH (who)-[right:DESCRIBED_IN]->()
    WHERE right.trait_key = key AND right.told < first.told AND NOT right.stale AND agree(right, second)
      AND NOT agree(right, first) AND NOT EXISTS {
        MATCH (who)-[change:DESCRIBED_IN]->()
        WHERE change.change AND change.trait_key = key
          AND (may_part(change, right, first) OR may_part(change, first, right))
      }
  }
RETURN CASE WHEN in_bible > 0 OR key IN ['eye color', 'hair color', 'handedness', 'species', 'birthplace']
    THEN 'fixed' ELSE 'loose' END AS variant,
  second.scene AS scene, who.key + ' ' + key AS cause, who.name AS who, second.trait AS trait, second.value AS value,
  first.value AS other, [cite(second), cite(first)] AS evidence, [second.told, first.told] AS rank

/* examples
- story: Her eyes go from brown to blue, and back.
  scenes:
    - {id: one, facts: [{fact: trait, who: ada, key: eye colour, value: brown}]}
    - {id: two, facts: [{fact: trait, who: ada, key: Eye color, value: blue}]}
    - {id: three, facts: [{fact: trait, who: ada, key: eye colour, value: brown}]}
  reports: [two]
- story: She bleaches her hair, and then it is dark again.
  scenes:
    - {id: one, facts: [{fact: trait, who: ada, key: hair colour, value: dark}]}
    - {id: two, facts: [{fact: trait, who: ada, key: hair colour, value: blonde, change: true}]}
    - {id: three, facts: [{fact: trait, who: ada, key: hair colour, value: dark}]}
  reports: [three]
- story: A flashback shows the hair as it was.
  scenes:
    - {id: one, facts: [{fact: trait, who: ada, key: hair colour, value: blonde, change: true}]}
    - {id: youth, when: {flashback: true}, facts: [{fact: trait, who: ada, key: hair colour, value: dark}]}
  reports: []
- story: Grey eyes are later steel-gray.
  scenes:
    - {id: one, facts: [{fact: trait, who: ada, key: eye colour, value: grey}]}
    - {id: two, facts: [{fact: trait, who: ada, key: eye colour, value: Steel-gray}]}
  reports: []
- story: Her auburn hair is later dark red.
  scenes:
    - {id: one, facts: [{fact: trait, who: ada, key: hair colour, value: auburn}]}
    - {id: two, facts: [{fact: trait, who: ada, key: hair colour, value: dark red}]}
  reports: []
- story: A scar is described twice in different words, and then moves to the other cheek.
  scenes:
    - {id: one, facts: [{fact: trait, who: ada, key: scar, value: a thin line across her left cheek}]}
    - {id: two, facts: [{fact: trait, who: ada, key: scar, value: an old knife cut on the cheekbone}]}
    - {id: three, facts: [{fact: trait, who: ada, key: scar, value: a thin line on her right cheek}]}
  reports: [three]
- story: A jeweller of Orléans is a jeweler of Orleans.
  bible: [{fact: trait, who: ada, key: trade, value: colourful jeweller of Orléans}]
  scenes: [{id: one, facts: [{fact: trait, who: ada, key: trade, value: colorful jeweler of Orleans}]}]
  reports: []
*/
