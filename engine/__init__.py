"""The narrative engine. It returns values, raises its own errors and yields events; it never prints."""
