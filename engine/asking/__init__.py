"""Plain words: requests that name a command, and questions to the graph."""
