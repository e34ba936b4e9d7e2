"""The libraries that are installed for a tree: where they are, what may be read of them, and what has changed."""
