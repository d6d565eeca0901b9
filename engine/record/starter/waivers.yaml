# Findings that you mean. `storygraph check` leaves them out.

# - {rule: dead-character, scene: the-wake, why: She only imagines him.}
