"""Measures of prose, the critic, and what the author's edits teach."""
