"""Requests to addresses that a user or a model chose, which must not lead into the server's own network."""
