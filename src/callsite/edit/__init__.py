"""Changes to the user's files: planned as rows, checked in memory, and applied all or none."""
