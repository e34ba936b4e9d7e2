"""The tree that is indexed: its root, its settings, which files count and changed, and their text."""
