title: Circular
aliases: [circle, ring]
about: >-
  The book ends in the place, act or image with which it began, and everything between has changed its meaning.
  Scenes of the second half answer those of the first, in reverse order. Time still runs forward.
beats:
  - {name: The figure, share: 12, tension: 3, purpose: "One exact situation, plain enough to be recognised when it comes again."}
  - {name: Outward, share: 30, tension: 6, purpose: "An attempt to get away from it, through encounters that will each have an echo."}
  - {name: The far point, share: 16, tension: 9, purpose: "Farthest from the start, the thing that was fled is met."}
  - {name: Inward, share: 30, tension: 7, purpose: "The earlier encounters return, each with its terms reversed."}
  - {name: The figure again, share: 12, tension: 4, purpose: "The opening situation, with one difference that carries the book."}
