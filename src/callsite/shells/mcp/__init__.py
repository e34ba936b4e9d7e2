"""The MCP server: each tool is an operation that declares itself one."""
