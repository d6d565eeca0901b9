CALL () {
<query>
}
RETURN {rule: <name>, scene: scene, cause: cause, evidence: evidence, variant: <variant>, rank: <rank>,
  severity: <severity>,
  message: <message>} AS finding
