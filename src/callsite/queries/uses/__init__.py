"""Who uses a symbol: `callers` and `refs`."""
