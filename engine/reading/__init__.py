"""From prose to facts: the two readers, and sanity."""
