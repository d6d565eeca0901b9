"""From a subgraph to what the writer is told."""
