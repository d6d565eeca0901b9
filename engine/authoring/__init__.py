"""A whole book, from its premise to its file. `storygraph.engine.api` offers this to programs."""
