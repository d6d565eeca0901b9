// Every rule, as `storygraph check` runs it.
CALL () {
<rules>
}
WITH wanted, finding
WHERE finding.rule CONTAINS wanted AND NOT finding.rule + ' ' + coalesce(finding.scene, '') IN $waived
WITH finding ORDER BY finding.severity, finding.rank, finding.variant
WITH finding.rule AS rule, finding.scene AS scene, finding.cause AS cause, head(collect(finding)) AS finding
