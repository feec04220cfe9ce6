"""Runs an agent's Python on a thread's files, in a sandbox."""
