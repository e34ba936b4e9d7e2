"""`callsite docs`: an architecture guide in Markdown, from the answers of the operations."""
