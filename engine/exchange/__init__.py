"""The story in other forms."""
