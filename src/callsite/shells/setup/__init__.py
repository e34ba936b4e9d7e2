"""`callsite setup`: registers the MCP server in a coding agent's own files, and leaves the rest of them as it is."""
