"""The site as an MCP server, for other agents."""
