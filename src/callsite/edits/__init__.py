"""Changes to the user's files: planned as rows, and applied all or none."""
