"""Questions in plain words: which operation is meant, and which symbol."""
