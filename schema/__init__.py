"""What a story is: its files, a model's replies, and the graph."""
