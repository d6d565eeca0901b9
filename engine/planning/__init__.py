"""What to write next."""
