"""Threads as files, on their way out and in."""
