"""What lies one step from a symbol, a file or a folder: `callees`, `implementors` and `deps`."""
