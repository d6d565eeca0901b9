"""Second opinions on the book: critiques, drift, alternatives and studies of sources."""
