"""`storygraph mcp`: the story, served to a coding agent."""
