"""The studio: a local web page on the engine."""
