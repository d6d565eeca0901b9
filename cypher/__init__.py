"""The rules and queries, as Cypher files."""
