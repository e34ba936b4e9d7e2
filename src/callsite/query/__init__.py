"""Questions about the graph: plain data in, plain data out."""
