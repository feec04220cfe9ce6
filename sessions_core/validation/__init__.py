"""Checks JSON Schemas, and answers against them. A schema can take any time, so a child process does it."""
