"""Questions about the story that the graph answers alone, each with the passages that show it."""
