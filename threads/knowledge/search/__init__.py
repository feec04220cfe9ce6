"""Finds passages. Only `client` runs in the server's process."""
