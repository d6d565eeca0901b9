"""The graph, as a projection of the record."""
