"""The story as the studio draws it."""
