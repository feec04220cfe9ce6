"""Reads files and computes their vectors. Only `chore` runs in the server's process."""
