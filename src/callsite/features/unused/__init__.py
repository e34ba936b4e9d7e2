"""The symbols that nothing can reach: `unused`."""
