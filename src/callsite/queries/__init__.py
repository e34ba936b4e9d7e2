"""The questions that need only the graph. Each folder has its `query`, `results`, `text` and operations."""
