"""Model providers and the call log."""
