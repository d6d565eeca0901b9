// Findings
WITH '' AS wanted // Put part of a rule's name here, such as 'dead'. Left empty, it is every rule.
<findings>
WITH finding ORDER BY finding.evidence[0].told, finding.rule, finding.cause
RETURN finding.severity + '\n' + finding.rule AS rule,
  toUpper(left(finding.message, 1)) + substring(finding.message, 1) + reduce(passages = '', cited IN finding.evidence |
    passages + '\n    ' + <place> + ':  ' + coalesce(cited.quote, cited.says)) AS finding
