"""The story folder: load it, change it atomically, take a change back."""
