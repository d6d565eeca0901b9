"""The example story."""
