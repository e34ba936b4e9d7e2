"""The editor server: the graph over the Language Server Protocol."""
