"""Refactorings, which plan edits from the graph and check them in memory: `rename`."""
