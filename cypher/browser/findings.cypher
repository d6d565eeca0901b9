// Findings
WITH '' AS wanted // Put part of a rule's name here, such as 'dead'. Left empty, it is every rule.
// `storygraph browse` posts them: a severity, a rule, and then the finding, on lines of their own.
MATCH (story:Story)
WHERE story.story = $story
UNWIND CASE WHEN story.findings_of = story.files THEN story.findings
  ELSE ['out of date\n' + wanted + '\nThe story has changed since. Run `storygraph browse` again.'] END AS finding
WITH wanted, finding, split(finding, '\n') AS lines
WHERE lines[1] CONTAINS wanted
RETURN lines[0] + '\n' + lines[1] AS rule, substring(finding, size(lines[0]) + size(lines[1]) + 2) AS finding
