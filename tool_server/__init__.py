"""The tool registry over HTTP and MCP."""
