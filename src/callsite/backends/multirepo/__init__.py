"""Many repositories as one graph: the workspace file, who exports which package, and reads that cross between them."""
