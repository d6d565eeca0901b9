"""The manuscript as one file, for a reader or an editor."""
