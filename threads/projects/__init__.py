"""Folders of threads that share instructions, members and MCP servers."""
