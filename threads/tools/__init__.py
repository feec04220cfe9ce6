"""The built-in tools, a site's own, and those of MCP servers."""
