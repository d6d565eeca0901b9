// age-mismatch
// An exact `age` disagrees with a `born` date and the scene's date, or with an age told earlier and the time between.
// warning birth: {who} is {years} here, but the birth date in {1}, {born}, makes them {due}.
// warning younger: {who} is {years} here, but was already {other} in {1}.
// warning passed: {who} is {years} here, and {other} in {1}, which does not fit the time between the two.
// remedy: Correct an age or a date. If the story means it, give the age `change: true`, or `mode: claimed` for a lie.
MATCH (who:Entity)-[birth:DESCRIBED_IN]->()
WHERE who.story = $story AND birth.born IS NOT NULL AND NOT birth.stale
WITH who, birth
MATCH (who)-[age:DESCRIBED_IN]->(source:Source)
WHERE age.years IS NOT NULL AND NOT age.stale AND (NOT age.past OR age.scene IS NULL)
// Two days either way allow for leap years.
WITH who, birth, age,
  toInteger(floor((floor(source.date_bounds[0] / 1440.0) - birth.born[1] - 2) / 365.2425)) AS least,
  toInteger(floor((floor(source.date_bounds[1] / 1440.0) - birth.born[0] + 2) / 365.2425)) AS most
WHERE (age.years < least OR age.years > most) AND NOT ageless(who, age)
RETURN 'birth' AS variant, age.scene AS scene, who.key AS cause, who.name AS who, age.years AS years,
  birth.value AS born, null AS other,
  CASE WHEN least = most THEN toString(least) WHEN age.years < least THEN 'at least ' + toString(least)
    ELSE 'at most ' + toString(most) END AS due,
  [cite(age), cite(birth)] AS evidence, [0, age.told, birth.told] AS rank
UNION ALL
MATCH (who:Entity)-[age:DESCRIBED_IN]->(here:Scene)
WHERE who.story = $story AND age.years IS NOT NULL AND shown(age)
WITH who, age, here
MATCH (who)-[first:DESCRIBED_IN]->(there:Source)
WHERE first.years IS NOT NULL AND first.told < age.told AND NOT first.stale AND (NOT first.past OR first.scene IS NULL)
WITH who, age, here, first, there
WHERE ages_clash(first, there, age, here) AND NOT ageless(who, age)
  // A slip is reported once, and going back to the right age is not another.
  AND NOT EXISTS {
    MATCH (who)-[right:DESCRIBED_IN]->(start:Source)
    WHERE right.years IS NOT NULL AND right.told < first.told AND NOT right.stale
      AND (NOT right.past OR right.scene IS NULL) AND ages_clash(right, start, first, there)
  }
RETURN CASE WHEN before(first, age) AND age.years < first.years THEN 'younger' ELSE 'passed' END AS variant,
  age.scene AS scene, who.key AS cause, who.name AS who, age.years AS years, null AS born, first.years AS other,
  null AS due, [cite(age), cite(first)] AS evidence, [1, age.told, -first.told] AS rank

/* examples
- story: Born in 1870, she is twenty-five in 1901.
  bible: [{fact: trait, who: ada, key: born, value: 1870}]
  scenes: [{id: census, when: {date: 1901-03-31}, facts: [{fact: trait, who: ada, key: age, value: twenty-five}]}]
  reports: [census]
- story: She is thirty, a week later thirty-four, and then thirty again.
  bible: [{fact: trait, who: ada, key: age, value: 30}]
  scenes:
    - {id: one}
    - {id: two, when: {days: 7}, facts: [{fact: trait, who: ada, key: age, value: 34}]}
    - {id: three, when: {days: 1}, facts: [{fact: trait, who: ada, key: age, value: 30}]}
  reports: [two]
- story: Three years pass, and he is still nine.
  scenes:
    - {id: one, facts: [{fact: trait, who: cole, key: age, value: 9}]}
    - {id: two}
    - {id: three, when: {days: 1100}, facts: [{fact: trait, who: cole, key: age, value: nine years old}]}
  reports: [three]
- story: She grows younger.
  scenes:
    - {id: one, facts: [{fact: trait, who: ada, key: age, value: 30}]}
    - {id: two, facts: [{fact: trait, who: ada, key: age, value: 27}]}
  reports: [two]
- story: She has a birthday overnight, and was twelve in a flashback.
  bible: [{fact: trait, who: ada, key: date of birth, value: 1 April 1870}]
  scenes:
    - {id: eve, when: {date: 1901-03-31}, facts: [{fact: trait, who: ada, key: age, value: 30}]}
    - {id: day, when: {days: 1}, facts: [{fact: trait, who: ada, key: age, value: 31}]}
    - {id: youth, when: {flashback: true}, facts: [{fact: trait, who: ada, key: age, value: 12}]}
  reports: []
- story: Nobody says how much time has passed, and “about twenty” is no exact age.
  scenes:
    - {id: one, facts: [{fact: trait, who: ada, key: age, value: 30}]}
    - {id: two, facts: [{fact: trait, who: ada, key: age, value: 45}]}
    - {id: three, facts: [{fact: trait, who: ada, key: age, value: about twenty}]}
  reports: []
- story: A ghost stays the age at which he drowned.
  scenes:
    - {id: flood, when: {date: 1890}, facts: [{fact: trait, who: cole, key: age, value: 9}, dies cole]}
    - {id: haunting, when: {date: 1901}, facts: [revives cole, {fact: trait, who: cole, key: age, value: 9}]}
  reports: []
*/
