"""The text forms of the queries: what people and agents read."""
