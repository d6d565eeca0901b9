title: None
aliases: [free, no structure]
about: No given pattern. Let the shape come from these people and what they want, and follow the seed's own order if it has one.
