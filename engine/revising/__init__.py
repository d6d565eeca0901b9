"""Changing one's mind: corrections to the cast and the facts, rewrites, and going back."""
