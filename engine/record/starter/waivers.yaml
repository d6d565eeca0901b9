# Findings that you mean. `storygraph check` leaves them out, and `storygraph waive ID --why "..."` adds one.

# - {rule: dead-character, scene: the-wake, why: She only imagines him.}
